package dev.sortie.cli;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ErrorKind;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A server's answer that is no success, with its problem if it sent one. */
final class ServerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    /** Null if the answer is not a problem of Sortie, as from a proxy. */
    final @Nullable ErrorKind kind;

    private final transient HttpHeaders headers;
    private final String detail;
    private final @Nullable Long line;
    private final int part;

    ServerException(HttpResponse<?> response, JsonNode problem, String detail) {
        super(null, null, true, false);
        status = response.statusCode();
        kind = Stream.of(ErrorCode.values())
                .filter(code -> code.toString().equals(problem.path("code").asString("")))
                .map(ErrorCode::kind)
                .findFirst()
                .orElse(null);
        headers = response.headers();
        line = problem.path("line").isIntegralNumber() ? problem.path("line").asLong() : null;
        part = problem.path("part").asInt(0);
        this.detail = Advice.asOptions(
                detail,
                problem.path("fixes")
                        .valueStream()
                        .map(fix -> fix.propertyStream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        each -> each.getValue().asString(""))))
                        .toList());
    }

    /** Empty if there is none. */
    String header(String name) {
        return headers.firstValue(name).orElse("");
    }

    /** Busy or stopping, by its own word or that of a gateway. */
    boolean isTemporary() {
        return status == 429 || status == 502 || status == 503 || status == 504;
    }

    /** Whether the request may have taken effect all the same. */
    boolean isInDoubt() {
        return status >= 500;
    }

    CommandException failure() {
        String words;
        if (status == 401) {
            words = "The server wants a valid key in SORTIE_API_KEY.";
        } else if (status / 100 == 3) {
            words = "The server redirects, which is not followed. Give --server the final URL.";
        } else {
            words = detail.isEmpty() ? "The server answered with status " + status + "." : detail;
        }
        return new CommandException(ExitCode.of(kind), words);
    }

    /** As a local sort of these files reports it: a fault of the data as a whole goes to the first file. */
    CommandException failure(List<InputFile> parts) {
        if (ExitCode.of(kind) != ExitCode.BAD_DATA || detail.isEmpty()) {
            return failure();
        }
        InputFile source = parts.get(part >= 1 && part <= parts.size() ? part - 1 : 0);
        return CommandException.in(source.name(), line, ExitCode.BAD_DATA, detail.replaceFirst("^Line \\d+: ", ""));
    }
}
