# The secret holds {"key-id": "<a KMS key's id>"}. It is fetched over post-quantum TLS, or the service does not start.
spring.config.import: aws-secretsmanager:sample

# All of this is optional.
pqtls:
  guard: refuse
  evidence-file: evidence/{run}.json
  warm-up:
    connections: 2
    services: kms

# The service has no authentication, so it listens on this machine only.
server.address: 127.0.0.1
management:
  endpoints.web.exposure.include: health, prometheus, pqtls
  endpoint.health.show-details: always
