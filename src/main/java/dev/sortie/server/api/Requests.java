package dev.sortie.server.api;

import dev.sortie.engine.Body;
import dev.sortie.job.model.JobName;
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.request.DigestStream;
import dev.sortie.job.request.Parameters;
import dev.sortie.record.format.ContentType;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.server.connection.MinRateGuard;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/** Extracts the query, the body and the caller from an HTTP request. */
final class Requests {
    /** RFC 9110, 8.4.1.3, makes x-gzip another name for gzip. */
    private static final Set<String> ENCODINGS = Set.of("", "gzip", "x-gzip", "zstd");

    private Requests() {}

    /** Parses the query with {@code parser}, and rejects any parameter that the parser did not read. */
    static <T> T query(HttpServletRequest request, Function<Parameters, T> parser) {
        Map<String, List<String>> values = new LinkedHashMap<>();
        request.getParameterMap().forEach((name, given) -> values.put(name, List.of(given)));
        Parameters parameters = new Parameters(values);
        T parsed = parser.apply(parameters);
        parameters.refuseOthers();
        return parsed;
    }

    static void refuseQuery(HttpServletRequest request) {
        query(request, parameters -> parameters);
    }

    static Body body(HttpServletRequest request) throws IOException {
        ContentType type = ContentTypes.parse(request.getContentType());
        checkEncoding(request);
        // A partial upload would be sorted as if it were the whole file (RFC 9110, 14.5).
        if (request.getHeader(HttpHeaders.CONTENT_RANGE) != null) {
            throw ErrorCode.MALFORMED_REQUEST.because("An upload takes no Content-Range, and cannot be resumed."
                    + " Send the whole file, or make a job with parts=N and send a whole file as each part.");
        }
        boolean chunked = request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        long length = chunked ? -1 : request.getContentLengthLong();
        if (!chunked && length < 0 && request.getProtocol().equals("HTTP/1.0")) {
            throw ErrorCode.MALFORMED_REQUEST.because("Under HTTP/1.0 a body needs a Content-Length.");
        }
        InputStream stream = MinRateGuard.of(request).watch(request.getInputStream());
        String digest = ContentDigest.of(request);
        long size = chunked ? -1 : Math.max(0, length);
        return new Body(digest == null ? stream : DigestStream.checking(stream, digest), size, type, digest);
    }

    /** Only validates the header. The codec is detected from the body's first bytes. */
    private static void checkEncoding(HttpServletRequest request) {
        String encoding = Collections.list(request.getHeaders(HttpHeaders.CONTENT_ENCODING)).stream()
                .flatMap(field -> Stream.of(StringUtils.tokenizeToStringArray(field, ",")))
                .filter(coding -> !coding.equalsIgnoreCase("identity"))
                .collect(Collectors.joining(", "));
        if (!ENCODINGS.contains(encoding.toLowerCase(Locale.ROOT))) {
            throw ErrorCode.UNSUPPORTED_BODY.because("The Content-Encoding " + Problem.quote(encoding)
                    + " is not supported. Send the body plain, or compressed once with gzip or zstd.");
        }
    }

    /** The job of this id that belongs to the parameter {@code owner}, or else to the caller. */
    static JobName job(String id, Parameters query, HttpServletRequest request) {
        return new JobName(CallerNames.owner(query, caller(request)), id);
    }

    /** The caller's name, or the empty string if the service has no callers. */
    static String caller(HttpServletRequest request) {
        return Objects.requireNonNullElse(request.getRemoteUser(), "");
    }
}
