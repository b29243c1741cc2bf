package dev.sortie.cli;

import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A server's answer that is no success, with its problem if it sent one. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;
    private final transient HttpHeaders headers;
    private final String detail;
    private final @Nullable Long line;
    private final int part;

    Refusal(HttpResponse<?> response, JsonNode problem, String detail) {
        super(null, null, true, false);
        status = response.statusCode();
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

    Failure failure() {
        String words;
        if (status == 401) {
            words = "The server wants a valid key in SORTIE_API_KEY.";
        } else if (status / 100 == 3) {
            words = "The server redirects, which is not followed. Give --server the final URL.";
        } else {
            words = detail.isEmpty() ? "The server answered with status " + status + "." : detail;
        }
        return new Failure(Exit.ofStatus(status), words);
    }

    /** As a local sort of these files reports it: a fault of the data as a whole goes to the first file. */
    Failure failure(List<Source> parts) {
        if (Exit.ofStatus(status) != Exit.BAD_DATA || detail.isEmpty()) {
            return failure();
        }
        Source source = parts.get(part >= 1 && part <= parts.size() ? part - 1 : 0);
        return Failure.in(source.name(), line, Exit.BAD_DATA, detail.replaceFirst("^Line \\d+: ", ""));
    }
}
