package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.pqtls.testkit.internal.pki.Keys;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;
import shaded.pqtls.io.netty.handler.codec.http.QueryStringDecoder;

/** The Security Token Service, which takes forms and answers in XML. Anyone may assume any role. */
final class Sts {
    private static final String NAMESPACE = "https://sts.amazonaws.com/doc/2011-06-15/";
    private static final Pattern ROLE =
            Pattern.compile("arn:([a-z-]+):iam::([0-9]{12}):role/(?:[!-~]{1,510}/)?([\\w+=,.@-]{1,64})");
    private static final Pattern SESSION_NAME = Pattern.compile("[\\w+=,.@-]{2,64}");
    private static final Pattern SOURCE_IDENTITY = Pattern.compile("[\\w+=,.@-]{2,256}");
    private static final Pattern ACCESS_KEY = Pattern.compile("Credential=([^/]+)/");
    private static final int MAX_SESSIONS = 10_000;

    private static final Members ASSUME_ROLE = Members.honoured(
                    "RoleArn", "RoleSessionName", "DurationSeconds", "SourceIdentity")
            .ignored("Policy", "PolicyArns", "Tags", "TransitiveTagKeys", "ProvidedContexts")
            .ignored("ExternalId", "SerialNumber", "TokenCode")
            .onlyDefault("MinimumSessionTokenSize", "0");

    private record Identity(
            String account,
            String arn,
            String userId,
            @Nullable String source) {}

    private static final Identity USER =
            new Identity(Aws.ACCOUNT, "arn:aws:iam::" + Aws.ACCOUNT + ":user/pq-testkit", "AIDAPQTESTKIT", null);

    /** By access key, oldest first. */
    private final Map<String, Identity> sessions = new LinkedHashMap<>();

    /** Returns null if the request is not a form with an Action. */
    @Nullable
    AwsResponse serve(AwsRequest request) {
        Map<String, String> form = form(request.body());
        String action = form.get("Action");
        if (action == null) {
            return null;
        }
        String requestId = Aws.requestId();
        try {
            Map<String, ?> result = switch (action) {
                case "AssumeRole" -> {
                    checkMembers(action, ASSUME_ROLE, form);
                    yield assumeRole(form, caller(request));
                }
                case "GetCallerIdentity" -> {
                    checkMembers(action, Members.honoured(), form);
                    Identity caller = caller(request);
                    yield Map.of("Account", caller.account(), "Arn", caller.arn(), "UserId", caller.userId());
                }
                default ->
                    throw new AwsException(
                            "InvalidAction",
                            "pq-testkit does not implement " + action.replaceAll("\\P{Graph}", "?")
                                    + ". For STS it supports [AssumeRole, GetCallerIdentity]");
            };
            // The SDK takes the first child for the result.
            Map<String, Object> response = new LinkedHashMap<>();
            response.put(action + "Result", result);
            response.put("ResponseMetadata", Map.of("RequestId", requestId));
            return xml(200, requestId, action + "Response", response);
        } catch (AwsException e) {
            return xml(
                    e.status,
                    requestId,
                    "ErrorResponse",
                    Map.of(
                            "Error",
                            Map.of("Type", "Sender", "Code", e.code, "Message", String.valueOf(e.getMessage())),
                            "RequestId",
                            requestId));
        }
    }

    private synchronized Map<String, ?> assumeRole(Map<String, String> form, Identity caller) {
        Matcher role = ROLE.matcher(form.getOrDefault("RoleArn", ""));
        String name = form.getOrDefault("RoleSessionName", "");
        String duration = form.getOrDefault("DurationSeconds", "3600");
        int seconds = duration.matches("[0-9]{1,5}") ? Integer.parseInt(duration) : 0;
        check(role.matches(), "RoleArn must look like arn:aws:iam::" + Aws.ACCOUNT + ":role/name");
        check(SESSION_NAME.matcher(name).matches(), "RoleSessionName must match " + SESSION_NAME);
        check(seconds >= 900 && seconds <= 43_200, "DurationSeconds must be from 900 to 43200");
        String source = form.getOrDefault("SourceIdentity", caller.source());
        check(
                source == null || SOURCE_IDENTITY.matcher(source).matches(),
                "SourceIdentity must match " + SOURCE_IDENTITY);
        check(
                caller.source() == null || caller.source().equals(source),
                "SourceIdentity cannot change in a chain of roles");

        HexFormat hex = HexFormat.of().withUpperCase();
        Identity identity = new Identity(
                role.group(2),
                "arn:" + role.group(1) + ":sts::" + role.group(2) + ":assumed-role/" + role.group(3) + "/" + name,
                "AROA" + hex.toHexDigits((long) role.group().hashCode()) + ":" + name,
                source);
        String accessKey = "ASIA" + hex.formatHex(Keys.randomBytes(8));
        sessions.put(accessKey, identity);
        if (sessions.size() > MAX_SESSIONS) {
            sessions.remove(sessions.keySet().iterator().next());
        }
        Map<String, Object> result = new HashMap<>(Map.of(
                "AssumedRoleUser", Map.of("Arn", identity.arn(), "AssumedRoleId", identity.userId()),
                "Credentials",
                        Map.of(
                                "AccessKeyId", accessKey,
                                "SecretAccessKey", Base64.getEncoder().encodeToString(Keys.randomBytes(30)),
                                "SessionToken", Base64.getEncoder().encodeToString(Keys.randomBytes(96)),
                                "Expiration", Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.SECONDS))));
        if (source != null) {
            result.put("SourceIdentity", source);
        }
        return result;
    }

    private synchronized Identity caller(AwsRequest request) {
        Matcher accessKey = ACCESS_KEY.matcher(request.authorization());
        return accessKey.find() ? sessions.getOrDefault(accessKey.group(1), USER) : USER;
    }

    private static void checkMembers(String action, Members members, Map<String, String> form) {
        Map<String, String> given = new TreeMap<>(form);
        given.keySet().removeAll(List.of("Action", "Version"));
        // This is how a form carries an empty list.
        given.values().removeIf(String::isEmpty);
        String refusal = members.refusal(action, given);
        if (refusal != null) {
            throw new AwsException("ValidationError", refusal);
        }
    }

    private static void check(boolean valid, String message) {
        if (!valid) {
            throw new AwsException("ValidationError", message);
        }
    }

    private static Map<String, String> form(byte[] body) {
        Map<String, String> form = new HashMap<>();
        try {
            new QueryStringDecoder(new String(body, UTF_8), false)
                    .parameters()
                    .forEach((name, values) -> form.put(name, values.get(0)));
            return form;
        } catch (IllegalArgumentException notAForm) {
            return Map.of();
        }
    }

    private static AwsResponse xml(int status, String requestId, String root, Map<String, ?> content) {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            xml.writeStartElement(root);
            xml.writeDefaultNamespace(NAMESPACE);
            write(xml, content);
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return new AwsResponse(
                status, Map.of("Content-Type", "text/xml", "x-amzn-RequestId", requestId), text.toString());
    }

    private static void write(XMLStreamWriter xml, Object content) throws XMLStreamException {
        if (content instanceof Map<?, ?> children) {
            for (Map.Entry<?, ?> child : children.entrySet()) {
                xml.writeStartElement(child.getKey().toString());
                write(xml, child.getValue());
                xml.writeEndElement();
            }
        } else {
            xml.writeCharacters(content.toString());
        }
    }
}
