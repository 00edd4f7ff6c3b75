package io.github.pqtls.testkit.internal.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** The Security Token Service, which takes forms and answers in XML. Anyone may assume any role. */
final class Sts {
    private static final String NAMESPACE = "https://sts.amazonaws.com/doc/2011-06-15/";
    private static final Pattern ROLE =
            Pattern.compile("arn:([a-z-]+):iam::([0-9]{12}):role/(?:[!-~]{1,510}/)?([\\w+=,.@-]{1,64})");
    private static final Pattern SESSION_NAME = Pattern.compile("[\\w+=,.@-]{2,64}");
    private static final Pattern ACCESS_KEY = Pattern.compile("Credential=([^/]+)/");
    private static final int MAX_SESSIONS = 10_000;

    private record Identity(String account, String arn, String userId) {}

    private static final Identity USER =
            new Identity(Aws.ACCOUNT, "arn:aws:iam::" + Aws.ACCOUNT + ":user/pq-testkit", "AIDAPQTESTKIT");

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
                case "AssumeRole" -> assumeRole(form);
                case "GetCallerIdentity" -> callerIdentity(request.authorization());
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

    private synchronized Map<String, ?> assumeRole(Map<String, String> form) {
        Matcher role = ROLE.matcher(form.getOrDefault("RoleArn", ""));
        String name = form.getOrDefault("RoleSessionName", "");
        String duration = form.getOrDefault("DurationSeconds", "3600");
        int seconds = duration.matches("[0-9]{1,5}") ? Integer.parseInt(duration) : 0;
        check(role.matches(), "RoleArn must look like arn:aws:iam::" + Aws.ACCOUNT + ":role/name");
        check(SESSION_NAME.matcher(name).matches(), "RoleSessionName must match " + SESSION_NAME);
        check(seconds >= 900 && seconds <= 43_200, "DurationSeconds must be from 900 to 43200");

        HexFormat hex = HexFormat.of().withUpperCase();
        Identity identity = new Identity(
                role.group(2),
                "arn:" + role.group(1) + ":sts::" + role.group(2) + ":assumed-role/" + role.group(3) + "/" + name,
                "AROA" + hex.toHexDigits((long) role.group().hashCode()) + ":" + name);
        String accessKey = "ASIA" + hex.formatHex(Aws.random(8));
        sessions.put(accessKey, identity);
        if (sessions.size() > MAX_SESSIONS) {
            sessions.remove(sessions.keySet().iterator().next());
        }
        return Map.of(
                "AssumedRoleUser", Map.of("Arn", identity.arn(), "AssumedRoleId", identity.userId()),
                "Credentials",
                        Map.of(
                                "AccessKeyId", accessKey,
                                "SecretAccessKey", Base64.getEncoder().encodeToString(Aws.random(30)),
                                "SessionToken", Base64.getEncoder().encodeToString(Aws.random(96)),
                                "Expiration", Instant.now().plusSeconds(seconds).truncatedTo(ChronoUnit.SECONDS)));
    }

    private synchronized Map<String, ?> callerIdentity(String authorization) {
        Matcher accessKey = ACCESS_KEY.matcher(authorization);
        Identity identity = accessKey.find() ? sessions.getOrDefault(accessKey.group(1), USER) : USER;
        return Map.of("Account", identity.account(), "Arn", identity.arn(), "UserId", identity.userId());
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
