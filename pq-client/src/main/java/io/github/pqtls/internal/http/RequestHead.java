package io.github.pqtls.internal.http;

import io.github.pqtls.internal.address.Endpoint;
import io.github.pqtls.internal.address.Metadata;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * A checked request line and headers, the same for every engine. The path is sent as it was signed, never normalised.
 *
 * @param length the body's size, or {@link #CHUNKED}
 * @param duplex whether the response is read while the body is still being made, as with a stream of events
 */
public record RequestHead(
        Endpoint endpoint,
        SdkHttpMethod method,
        String target,
        List<Header> headers,
        long length,
        boolean expectsContinue,
        boolean duplex) {
    public static final long CHUNKED = -1;

    /** Both parts go on the wire as UTF-8, which is what the SDK signs. */
    public record Header(String name, String value) {}

    /**
     * Checks and frames the request, or throws an IllegalArgumentException.
     *
     * @param bodyLength what the body says of its own size, {@link #CHUNKED} if nothing; Content-Length overrules it
     */
    public static RequestHead of(SdkHttpRequest request, long bodyLength, boolean duplex) {
        Endpoint endpoint = Endpoint.of(request.protocol(), request.host(), request.port());
        List<Header> headers = new ArrayList<>(request.numHeaders() + 2);
        request.forEachHeader((name, values) -> {
            for (String value : values) {
                headers.add(checked(name, value == null ? "" : value));
            }
        });
        boolean hasHost = false;
        boolean expectsContinue = false;
        boolean chunked = false;
        long declared = CHUNKED;
        for (Header header : headers) {
            hasHost |= header.name.equalsIgnoreCase("Host");
            expectsContinue |= header.name.equalsIgnoreCase("Expect") && header.value.equalsIgnoreCase("100-continue");
            chunked |= header.name.equalsIgnoreCase("Transfer-Encoding");
            if (header.name.equalsIgnoreCase("Content-Length")) {
                declared = contentLength(header.value, declared);
            }
        }
        if (!hasHost) {
            headers.add(0, checked("Host", endpoint.hostHeader()));
        }
        if (chunked) {
            // A request with two framings can be read in two ways. Content-Length wins, since it is signed.
            headers.removeIf(header -> header.name.equalsIgnoreCase("Transfer-Encoding"));
        }
        long length = declared != CHUNKED || chunked ? declared : bodyLength;
        if (length == CHUNKED) {
            headers.add(new Header("Transfer-Encoding", "chunked"));
        } else if (declared == CHUNKED && (length > 0 || hasBodyByDefinition(request.method()))) {
            headers.add(new Header("Content-Length", Long.toString(length)));
        }
        return new RequestHead(
                endpoint, request.method(), target(request), headers, length, expectsContinue && length != 0, duplex);
    }

    /** A small body is sent in one packet with its head. */
    public boolean leavesWithItsBody() {
        return length > 0 && length <= Wire.REQUEST_CHUNK_BYTES && !expectsContinue && !duplex;
    }

    /** False where the SDK's own header says that it has attempts left. */
    public boolean lastAttempt() {
        for (Header header : headers) {
            if (header.name.equalsIgnoreCase("amz-sdk-request")) {
                return header.value.matches("attempt=(\\d+); max=\\1(;.*)?");
            }
        }
        return true;
    }

    /** Whether it is one of the SDK's Ec2MetadataClient, which has that service's token or asks for one, and sends no more. */
    public boolean asksForInstanceMetadata() {
        return !endpoint.tls()
                && length == 0
                && (method == SdkHttpMethod.GET || target.equals("/latest/api/token"))
                && headers.stream().anyMatch(header -> header.name.startsWith("x-aws-ec2-metadata-token"))
                && headers.stream().noneMatch(header -> header.name.equalsIgnoreCase("Authorization"))
                && Metadata.mayBeAt(endpoint);
    }

    /** Whether a response with this status has no body, whatever its headers say (RFC 9112, section 6.3). */
    public boolean answeredWithoutBody(int status) {
        return method == SdkHttpMethod.HEAD || status < 200 || status == 204 || status == 304;
    }

    /** Leaves out the headers and the query, which hold credentials. */
    @Override
    public String toString() {
        return method + " " + endpoint;
    }

    private static boolean hasBodyByDefinition(SdkHttpMethod method) {
        return method == SdkHttpMethod.POST || method == SdkHttpMethod.PUT || method == SdkHttpMethod.PATCH;
    }

    private static long contentLength(String value, long earlier) {
        long length;
        try {
            length = value.startsWith("+") ? -1 : Long.parseLong(value);
        } catch (NumberFormatException e) {
            length = -1;
        }
        if (length < 0 || earlier != CHUNKED) {
            throw new IllegalArgumentException("The request's Content-Length is not valid. Give one whole number.");
        }
        return length;
    }

    private static String target(SdkHttpRequest request) {
        String path = request.encodedPath() == null ? "" : request.encodedPath();
        String target = path.startsWith("/") ? path : "/" + path;
        for (int i = 0; i < target.length(); i++) {
            if (target.charAt(i) <= ' ' || target.charAt(i) == 0x7F) {
                throw new IllegalArgumentException(
                        "The request's path has a space or a control character. Percent-encode it.");
            }
        }
        return request.encodedQueryParameters()
                .map(query -> target + "?" + query)
                .orElse(target);
    }

    private static Header checked(String name, String value) {
        boolean token = !name.isEmpty();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            token &= (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || "-0123456789!#$%&'*+.^_`|~".indexOf(c) >= 0;
        }
        if (!token) {
            throw new IllegalArgumentException("The header name \"" + name.replaceAll("\\p{Cntrl}", "?")
                    + "\" is not valid. Use letters, digits and hyphens, with no CR, LF, space or colon.");
        }
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if ((c < ' ' && c != '\t') || c == 0x7F) {
                throw new IllegalArgumentException("The value of the header " + name
                        + " has a CR, an LF or another control character. Remove or encode it.");
            }
        }
        return new Header(name, value.trim());
    }
}
