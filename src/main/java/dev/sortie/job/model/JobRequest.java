package dev.sortie.job.model;

import dev.sortie.engine.SortRequest;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.ProblemException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job as it was asked for.
 *
 * @param parts how many parts it waits for; 0 if its body comes with the request, or it has {@code inputs}
 * @param copies on how many replicas each run is kept
 * @param filename what the caller calls the input, if it said so
 * @param inputs the files, directories, patterns and jobs that it reads
 * @param readers the callers beside its owner that may read it
 * @param parameters the query as it was given; empty for a job of format 1
 */
public record JobRequest(
        SortRequest sort,
        Duration ttl,
        int parts,
        int copies,
        @Nullable String filename,
        List<String> inputs,
        @Nullable OutputSpec output,
        List<String> readers,
        Map<String, List<String>> parameters) {
    public static final int MAX_PARTS = 10_000;

    private static final Pattern FILENAME = Pattern.compile("[^/\\\\\\p{Cc}]{1,255}");
    private static final List<String> OUTPUT_PARAMETERS =
            List.of("split-size", "split-records", "split-by", "compress");

    /** How long jobs are kept unless they say, and at most. */
    public record Ttl(Duration usual, Duration max) {
        public Optional<Duration> parse(Parameters parameters) {
            try {
                return parameters.duration("ttl", Duration.ofSeconds(1), max);
            } catch (ProblemException e) {
                throw ErrorCode.INVALID_PARAMETER.because(
                        e.problem().detail() + " The setting max-job-ttl gives the most.");
            }
        }
    }

    public static JobRequest parse(Parameters parameters, Ttl ttl, int replicas) {
        SortRequest sort = SortParameters.parse(parameters);
        List<String> inputs = parameters.all("input");
        OutputSpec output = parameters.parsed("output", text -> output(text, parameters, sort));
        Optional<Long> parts = parameters.number("parts", 1, MAX_PARTS);
        Optional<Long> copies = parameters.number("copies", 1, replicas);
        for (String name : OUTPUT_PARAMETERS) {
            require(
                    parameters.all(name).isEmpty() || output != null,
                    name + " says how output is written. Add output.");
        }
        require(inputs.isEmpty() || parts.isEmpty(), "A job with input reads its files itself, and has no parts.");
        boolean keepsNoRuns = !inputs.isEmpty() && output != null;
        require(!keepsNoRuns || copies.orElse(1L) == 1, "A job with input and output keeps no runs. Remove copies.");
        return new JobRequest(
                sort,
                ttl.parse(parameters).orElse(ttl.usual()),
                parts.orElse(0L).intValue(),
                copies.map(Long::intValue).orElse(keepsNoRuns ? 1 : Math.min(2, replicas)),
                parameters.parsed("filename", JobRequest::filename),
                inputs,
                output,
                CallerNames.readers(parameters),
                parameters.given());
    }

    private static void require(boolean holds, String detail) {
        if (!holds) {
            throw ErrorCode.INVALID_PARAMETER.because(detail);
        }
    }

    private static OutputSpec output(String text, Parameters parameters, SortRequest sort) {
        require(!text.contains("*"), "output names one file or directory, and has no *.");
        return OutputSpec.parse(StorePath.parse(text), parameters, sort);
    }

    private static String filename(String text) {
        if (!FILENAME.matcher(text).matches()) {
            throw Parameters.refuse(
                    "filename", text, "a name of 1 to 255 characters, without slashes or control characters");
        }
        return text;
    }

    /** The job that an input names: {@code job:ID} for one of the caller's own, or {@code job:OWNER/ID}. */
    public static JobName jobOf(String input, String caller) {
        String name = input.substring(InputFile.JOB.length());
        int slash = name.lastIndexOf('/');
        return slash > 0 ? new JobName(name.substring(0, slash), name.substring(slash + 1)) : new JobName(caller, name);
    }

    /** Whether the input is the body of the request that makes the job. */
    public boolean takesBody() {
        return parts == 0 && inputs.isEmpty();
    }

    public int partCount() {
        return Math.max(1, parts);
    }

    /** False if the runs only lie between an input and an output. One that is lost is then sorted again. */
    public boolean keepsRuns() {
        return inputs.isEmpty() || output == null;
    }

    public JobRequest withTtl(Duration newTtl) {
        return new JobRequest(sort, newTtl, parts, copies, filename, inputs, output, readers, parameters);
    }
}
