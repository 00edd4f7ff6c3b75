pqtls:
  guard: refuse
  evidence-file: evidence/{run}.json

spring:
  main:
    banner-mode: "off"
    web-application-type: none
  datasource:
    username: service
    hikari:
      maximum-pool-size: 1
  data:
    redis:
      host: localhost
      ssl:
        enabled: true
