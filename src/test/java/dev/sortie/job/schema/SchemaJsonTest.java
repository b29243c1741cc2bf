package dev.sortie.job.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What another version has stored or sent can be read. */
class SchemaJsonTest {
    @ParameterizedTest
    @ValueSource(strings = {"", ",\"code\":\"A_CODE_OF_A_LATER_VERSION\""})
    void aProblemWithoutAKnownCodeGetsTheGenericCodeOfItsKind(String code) {
        String json = "{\"category\":\"BAD_DATA\",\"detail\":\"x\"" + code + "}";
        assertThat(SchemaJson.MAPPER.readValue(json, Problem.class).code()).isEqualTo(ErrorCode.INVALID_INPUT);
    }
}
