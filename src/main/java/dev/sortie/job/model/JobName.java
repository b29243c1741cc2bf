package dev.sortie.job.model;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.regex.Pattern;

/** What a caller calls a job. Each {@code owner} (an API key's name; empty without keys) has ids of its own. */
public record JobName(String owner, String id) {
    public static final Pattern ID = Pattern.compile("[A-Za-z0-9_-][A-Za-z0-9_.:+-]{0,127}");

    public JobName {
        if (!ID.matcher(id).matches()) {
            throw ErrorCode.INVALID_PARAMETER.because(
                    Problem.quote(id)
                            + " is no job id. Use 1 to 128 letters, digits, hyphens and underscores, and after the first also . : and +.");
        }
    }

    public ProblemException notFound() {
        return ErrorCode.JOB_NOT_FOUND.because(
                "There is no job " + id + ". It may have been deleted, or have expired.");
    }
}
