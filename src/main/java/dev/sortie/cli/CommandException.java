package dev.sortie.cli;

import dev.sortie.client.ServerException;
import dev.sortie.client.StallTimer;
import dev.sortie.runtime.error.ErrorKind;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command's failure: one line for standard error, and an exit code. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ExitCode exit;

    /** An empty {@code message} makes the command exit silently. */
    CommandException(ExitCode exit, String message) {
        super(message, null, true, false);
        this.exit = exit;
    }

    static CommandException usage(String message) {
        return new CommandException(ExitCode.USAGE, message);
    }

    static CommandException failed(String message) {
        return new CommandException(ExitCode.FAILED, message);
    }

    /** An error located in a file, printed as {@code file:line: detail}. */
    static CommandException in(String file, @Nullable Long line, ExitCode exit, String detail) {
        return new CommandException(exit, file + (line == null ? "" : ":" + line) + ": " + detail);
    }

    /** Converts an exception thrown while {@code file} was read or written. */
    static CommandException in(String file, Exception error) {
        if (error instanceof ProblemException e && e.kind().concernsInput()) {
            return ofProblem(e.inFile(file));
        }
        return error instanceof IOException e ? in(file, null, ExitCode.FAILED, reason(e)) : of(error);
    }

    static CommandException of(Throwable error) {
        return switch (error) {
            case CommandException failure -> failure;
            case ServerException e
            when e.isUnauthorized() -> failed("The server wants a valid key in " + ServerOptions.KEY_VARIABLE + ".");
            case ServerException e
            when e.isRedirect() -> failed("The server redirects, which is not followed. Give --server the final URL.");
            case ServerException e -> ofProblem(new ProblemException(e.problem()));
            case ProblemException e -> ofProblem(e);
            case FileSystemException e -> in(String.valueOf(e.getFile()), e);
            case IOException e -> failed(reason(e));
            case InvalidPathException e -> in(e.getInput(), null, ExitCode.USAGE, e.getReason());
            case OutOfMemoryError e -> failed("Out of memory: " + e.getMessage() + ". Try a smaller --memory.");
            default -> failed(error.toString());
        };
    }

    private static CommandException ofProblem(ProblemException e) {
        Problem problem = e.problem();
        String file = problem.file();
        if (file != null) {
            return in(file, problem.line(), ExitCode.of(problem), Advice.asOptions(problem.detail(), problem.fixes()));
        }
        // The engine's own message speaks of a server's data directory.
        if (e.getCause() instanceof IOException cause
                && (e.kind() == ErrorKind.INTERNAL || e.kind() == ErrorKind.DISK_FULL)) {
            return failed("A temporary file failed: " + reason(cause) + ". Choose another place with --temp-dir.");
        }
        String hint = e.getCause() instanceof StallTimer.Stall ? " To wait longer, raise --timeout." : "";
        String message = Advice.asOptions(problem.sentence(), problem.fixes());
        return new CommandException(ExitCode.of(problem), message + hint);
    }

    /** The same failure with a further sentence, unless it is silent. */
    CommandException withHint(String hint) {
        return String.valueOf(getMessage()).isEmpty() ? this : new CommandException(exit, getMessage() + " " + hint);
    }

    private static String reason(IOException error) {
        return switch (error) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(error.getMessage(), error.toString());
        };
    }

    /** Prints the message, and returns the exit code. */
    int report() {
        String message = String.valueOf(getMessage());
        if (!message.isEmpty()) {
            System.err.println("sortie: " + printable(message));
        }
        return exit.code;
    }

    /** A file name or a server's text must not break the line or send escape sequences to the terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }
}
