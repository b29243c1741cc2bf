package dev.sortie.web;

import dev.sortie.engine.Body;
import dev.sortie.engine.Parameters;
import dev.sortie.problem.Category;
import dev.sortie.problem.Problem;
import dev.sortie.web.pace.Pace;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.springframework.http.HttpHeaders;

/** Reads the parts of an HTTP request that the engine takes. */
final class Requests {
    private static final Set<String> ENCODINGS = Set.of("", "identity", "gzip", "zstd");

    private Requests() {}

    /** Reads the query by a parser, and refuses any parameter that the parser did not ask for. */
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
        String contentType = Objects.requireNonNullElse(request.getContentType(), "");
        String mediaType = contentType.split(";", -1)[0].strip().toLowerCase(Locale.ROOT);
        if (mediaType.startsWith("multipart/")) {
            throw Category.UNSUPPORTED_BODY.because(
                    "Send the file itself as the body, as curl -T does, not as a form.");
        }
        String encoding = String.join(",", Collections.list(request.getHeaders(HttpHeaders.CONTENT_ENCODING)));
        if (!ENCODINGS.contains(encoding.toLowerCase(Locale.ROOT))) {
            throw Category.UNSUPPORTED_BODY.because("The Content-Encoding " + Problem.quote(encoding)
                    + " is not supported. Send the body plain, or packed with gzip or zstd.");
        }
        boolean chunked = request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
        long length = chunked ? -1 : request.getContentLengthLong();
        boolean meantEmpty = !request.getProtocol().equals("HTTP/1.0");
        if (!chunked && length < 0 && !meantEmpty) {
            throw Category.BAD_REQUEST.because("Under HTTP/1.0 a body needs a Content-Length.");
        }
        return new Body(
                Pace.of(request).watch(request.getInputStream()), chunked ? -1 : Math.max(0, length), mediaType);
    }

    /** The name of the caller's API key; empty where there are none. */
    static String owner(HttpServletRequest request) {
        return Objects.requireNonNullElse(request.getRemoteUser(), "");
    }
}
