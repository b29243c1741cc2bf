package dev.sortie.runtime.error;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Problem}. Its own message is only the code, so that logging it reveals no data. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;
    private final boolean lineIsFinal;

    /** Records no stack trace: problems are expected, and a file may hold millions of invalid records. */
    public ProblemException(Problem problem) {
        this(problem, null, false);
    }

    private ProblemException(Problem problem, @Nullable Throwable cause, boolean lineIsFinal) {
        super(problem.code().name(), cause, true, false);
        this.problem = problem;
        this.lineIsFinal = lineIsFinal;
    }

    public static ProblemException stopping() {
        return ErrorCode.STOPPING.because("The service is stopping. Try again shortly.");
    }

    /** Waits for work on another thread, and throws its problem as if it had been met on this one. */
    public static <T> T join(CompletableFuture<T> work) {
        try {
            return work.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof ProblemException problem ? problem : e;
        }
    }

    public Problem problem() {
        return problem;
    }

    public ErrorKind kind() {
        return problem.kind();
    }

    public ProblemException atLine(long line) {
        return with(line, problem.key(), problem.part(), problem.limit());
    }

    /** Sets a line number that already counts from the start of the input, so {@link #afterLines} leaves it alone. */
    public ProblemException atInputLine(long line) {
        return new ProblemException(atLine(line).problem, getCause(), true);
    }

    /** The line number relative to the current block, or null if there is none or {@link #atInputLine} set it. */
    public @Nullable Long lineInBlock() {
        return lineIsFinal ? null : problem.line();
    }

    /** Converts a line number in a block to one in the input, given the {@code lines} before the block. */
    public ProblemException afterLines(long lines) {
        Long line = lineInBlock();
        return line == null ? this : atLine(lines + line);
    }

    /** Names the file that the error concerns, unless it names one already. */
    public ProblemException inFile(String file) {
        Problem p = problem;
        return p.file() != null
                ? this
                : with(new Problem(p.code(), p.detail(), file, p.line(), p.key(), p.part(), p.limit(), p.fixes()));
    }

    public ProblemException forKey(String key) {
        return with(problem.line(), key, problem.part(), problem.limit());
    }

    public ProblemException inPart(int part) {
        return with(problem.line(), problem.key(), part, problem.limit());
    }

    public ProblemException pastLimit(long limit) {
        return with(problem.line(), problem.key(), problem.part(), limit);
    }

    /** Adds values of a parameter that would each fix the error, which a client can offer as choices. */
    public ProblemException fixedBy(String parameter, String... values) {
        ProblemException fixed = this;
        for (String value : values) {
            fixed = fixed.fixedBy(Map.of(parameter, value));
        }
        return fixed;
    }

    /** Adds a fix that sets several parameters at once. */
    public ProblemException fixedBy(Map<String, String> parameters) {
        List<Map<String, String>> fixes = new ArrayList<>(problem.fixes());
        fixes.add(new TreeMap<>(parameters));
        Problem p = problem;
        return with(new Problem(p.code(), p.detail(), p.file(), p.line(), p.key(), p.part(), p.limit(), fixes));
    }

    public ProblemException causedBy(Throwable cause) {
        return new ProblemException(problem, cause, lineIsFinal);
    }

    private ProblemException with(
            @Nullable Long line, @Nullable String key, @Nullable Integer part, @Nullable Long limit) {
        return with(
                new Problem(problem.code(), problem.detail(), problem.file(), line, key, part, limit, problem.fixes()));
    }

    private ProblemException with(Problem changed) {
        return new ProblemException(changed, getCause(), lineIsFinal);
    }
}
