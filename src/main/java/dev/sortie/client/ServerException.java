package dev.sortie.client;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A response whose status is not 2xx, from the service or from a proxy in front of it. */
public final class ServerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** For a response without a known code, as from a proxy or another version: the statuses that a client acts on. */
    private static final Map<Integer, ErrorCode> CODE_BY_STATUS = Map.of(
            400,
            ErrorCode.INVALID_PARAMETER,
            404,
            ErrorCode.JOB_NOT_FOUND,
            408,
            ErrorCode.TRANSFER_TOO_SLOW,
            409,
            ErrorCode.CONFLICT,
            413,
            ErrorCode.LIMIT_EXCEEDED,
            422,
            ErrorCode.INVALID_INPUT);

    private final int status;
    private final transient HttpHeaders headers;
    private final transient Problem problem;

    ServerException(HttpResponse<?> response, JsonNode body, String detail) {
        super(null, null, true, false);
        status = response.statusCode();
        headers = response.headers();
        problem = problemOf(status, body, detail);
    }

    /** Reads the body of an error, or a failed job's problem. */
    static Problem problemOf(int status, JsonNode body, String detail) {
        ErrorCode code = Stream.of(ErrorCode.values())
                .filter(known -> known.toString().equals(body.path("code").asString("")))
                .findFirst()
                .orElse(CODE_BY_STATUS.getOrDefault(status, ErrorCode.INTERNAL_ERROR));
        Long line = body.path("line").isIntegralNumber() ? body.path("line").asLong() : null;
        Integer part = body.path("part").isInt() ? body.path("part").asInt() : null;
        String text = detail.isEmpty() ? "The server answered with status " + status + "." : detail;
        List<Map<String, String>> fixes =
                body.path("fixes").valueStream().map(ServerException::fix).toList();
        String file = body.path("file").isString() ? body.path("file").asString() : null;
        String location = new Problem(code, "", file, line, null, part, null, fixes).sentence();
        String own = text.startsWith(location) ? text.substring(location.length()) : text;
        return new Problem(code, own, file, line, null, part, null, fixes);
    }

    private static Map<String, String> fix(JsonNode fix) {
        Map<String, String> parameters = new HashMap<>();
        fix.forEachEntry((name, value) -> parameters.put(name, value.asString("")));
        return parameters;
    }

    public Problem problem() {
        return problem;
    }

    /** Returns a response header, or the empty string. */
    String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    /** Whether the service, or a gateway in front of it, is busy or unavailable, so that a retry may succeed. */
    boolean isTemporary() {
        // A store's failure is a 502 too, but the service has done the retrying already.
        return status == 429 || (status == 502 && problem.kind() != ErrorKind.STORE) || status == 503 || status == 504;
    }

    /** Whether the request may have taken effect despite the error. */
    public boolean isInDoubt() {
        return status >= 500;
    }

    public boolean isUnauthorized() {
        return status == 401;
    }

    public boolean isRedirect() {
        return status / 100 == 3;
    }
}
