package dev.sortie.server.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sortie.testing.Contract;
import org.junit.jupiter.api.Test;

class ApiCallTest {
    @Test
    void everyCallOfTheApiHasAnAction() {
        assertThat(Contract.OPERATIONS)
                .filteredOn(operation -> operation.path().startsWith("/v1/"))
                .isNotEmpty()
                .allSatisfy(operation -> {
                    String path = operation.path().replaceAll("\\{\\w+}", "x");
                    assertThat(ApiCall.of(operation.method(), path).route()).isEqualTo(operation.path());
                });
    }
}
