/**
 * An embedded TLS endpoint with in-memory AWS services and network faults, for tests. Start at
 * {@link io.github.pqtls.testkit.TestEndpoint}.
 *
 * <h2>Services</h2>
 *
 * Errors have the services' shapes, so the SDK throws its typed exceptions. A scheduled deletion never comes due.
 *
 * <ul>
 *   <li><b>KMS</b> has symmetric keys, which can import material that is wrapped with RSAES_OAEP_SHA_256, HMAC keys, and
 *       RSA, NIST-curve and ML-DSA keys for signing. It has the operations that use, list, describe, enable, disable and
 *       delete those, and aliases, GenerateRandom and DryRun. It has no RSA encryption, key agreement, rotation or AWS
 *       managed keys. A KeyMaterialId is random. Creating an RSA key can take seconds.
 *   <li><b>ACM</b> requests, imports, describes, lists, gets, exports and deletes certificates. It issues RSA_2048,
 *       EC_prime256v1 and EC_secp384r1 ones at once, from the endpoint's CA.
 *   <li><b>Secrets Manager</b> has CreateSecret, PutSecretValue, GetSecretValue and DeleteSecret, with stages and 100
 *       versions. A secret whose KmsKeyId names one of the endpoint's keys works only while that key does.
 *   <li><b>STS</b> has AssumeRole, for anyone and any role, and GetCallerIdentity. It remembers 10,000 sessions.
 * </ul>
 *
 * A request option that it cannot honour is rejected by name before anything changes. These are accepted with no effect:
 *
 * <ul>
 *   <li>KMS: Policy, BypassPolicyLockoutSafetyCheck, Tags, GrantTokens, KeyMaterialDescription.
 *   <li>ACM: ValidationMethod, DomainValidationOptions, CertificateTransparencyLoggingPreference, Tags.
 *   <li>Secrets Manager: Description, Tags, Type, ForceOverwriteReplicaSecret, RotationToken.
 *   <li>STS: Policy, PolicyArns, Tags, TransitiveTagKeys, ProvidedContexts, ExternalId, SerialNumber, TokenCode.
 * </ul>
 *
 * <h2>Limits</h2>
 *
 * <ul>
 *   <li>BoringSSL's native library must load. BouncyCastle serves the NIST-curve hybrids and every endpoint with ML-DSA,
 *       with TLS 1.3 only and no resumption.
 *   <li>A TLS 1.3 handshake gets two tickets, so a client may still hold a spare one after {@code rotateTicketKeys()}.
 *   <li>It speaks HTTP/1.1, with a request line of up to 64 KiB, headers of 256 KiB, and a ClientHello of 16 KiB. The AWS
 *       services take bodies of up to 4 MiB, and a handler takes any.
 *   <li>A delay is never shorter than asked. The simulated network carries 1 MiB at a time each way, and loses no packets.
 *       TCP's round trip is added to the first bytes, so {@code connect} itself is instant.
 * </ul>
 */
@NullMarked
package io.github.pqtls.testkit;

import org.jspecify.annotations.NullMarked;
