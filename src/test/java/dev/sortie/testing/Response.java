package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A response, read to its end. */
public record Response(int status, HttpHeaders headers, byte[] body) {
    public String text() {
        return new String(body, UTF_8);
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(body);
    }

    /** The header's value, or null. */
    public String header(String name) {
        return headers.firstValue(name).orElse(null);
    }

    /** Fails unless it has this status. */
    public Response expect(int wanted) {
        assertThat(status).as(this::text).isEqualTo(wanted);
        return this;
    }

    /** Fails unless it is a 200 with this text, which may be too long to print. */
    public Response expectResult(String wanted) {
        assertThat(expect(200).text().equals(wanted))
                .as("the result is whole and right")
                .isTrue();
        return this;
    }

    /** Fails unless it is a problem with this status and code. */
    public Response expectProblem(int wanted, String code) {
        assertThat(expect(wanted).json().get("code").asString()).as(this::text).isEqualTo(code);
        return this;
    }

    /** The {@code detail} of a problem. */
    public String detail() {
        return json().required("detail").asString();
    }
}
