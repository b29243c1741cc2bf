package dev.sortie.runtime.error;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Problem}. Its own message is only the code, so that logging it reveals no data. */
public final class ProblemException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Problem problem;
    private final boolean lineIsFinal;

    /** No stack trace is taken: a problem is an answer, and a file may hold millions of invalid records. */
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

    public Problem problem() {
        return problem;
    }

    public ErrorKind kind() {
        return problem.kind();
    }

    public ProblemException atLine(long line) {
        return with(line, problem.key(), problem.part(), problem.limit());
    }

    /** For a fault in the stream itself, whose line is counted from the start of the input and not of a block. */
    public ProblemException atInputLine(long line) {
        return new ProblemException(atLine(line).problem, getCause(), true);
    }

    /** The line of a faulty record within its block, as whoever reads blocks is told it; null for any other fault. */
    public @Nullable Long lineInBlock() {
        return lineIsFinal ? null : problem.line();
    }

    /** With its line counted from the start of the input, given the lines before its block. */
    public ProblemException afterLines(long lines) {
        Long line = lineInBlock();
        return line == null ? this : atLine(lines + line);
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

    /** Adds an alternative that the detail advises, for a client that offers it as a choice. */
    public ProblemException fixedBy(String parameter, String value) {
        return fixedBy(Map.of(parameter, value));
    }

    /** Adds an alternative that takes several parameters at once. */
    public ProblemException fixedBy(Map<String, String> parameters) {
        List<Map<String, String>> fixes = new ArrayList<>(problem.fixes());
        fixes.add(new TreeMap<>(parameters));
        Problem p = problem;
        return with(new Problem(p.code(), p.detail(), p.line(), p.key(), p.part(), p.limit(), fixes));
    }

    public ProblemException causedBy(Throwable cause) {
        return new ProblemException(problem, cause, lineIsFinal);
    }

    private ProblemException with(
            @Nullable Long line, @Nullable String key, @Nullable Integer part, @Nullable Long limit) {
        return with(new Problem(problem.code(), problem.detail(), line, key, part, limit, problem.fixes()));
    }

    private ProblemException with(Problem changed) {
        return new ProblemException(changed, getCause(), lineIsFinal);
    }
}
