package dev.sortie.client;

import dev.sortie.runtime.error.Problem;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A job at one moment, as the API shows it. */
public record JobSnapshot(JsonNode json) {
    public String state() {
        return json.path("state").asString("");
    }

    public boolean hasEnded() {
        return state().equals("succeeded") || state().equals("failed");
    }

    /** Why the job has failed; null unless it has. */
    public @Nullable Problem problem() {
        JsonNode problem = json.path("problem");
        return state().equals("failed")
                ? ServerException.problemOf(
                        problem.path("status").asInt(0),
                        problem,
                        problem.path("detail").asString("The job has failed."))
                : null;
    }
}
