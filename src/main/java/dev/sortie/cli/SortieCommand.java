package dev.sortie.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of the command line, and the parent of its subcommands. */
@Command(
        name = "sortie",
        description =
                "Sorts NDJSON, JSON, CSV, TSV and text of any size. Records stay as they are, and the order is stable.",
        mixinStandardHelpOptions = true,
        versionProvider = SortieCommand.Version.class,
        subcommands = SortCommand.class)
public final class SortieCommand {
    private SortieCommand() {}

    public static void main(String[] arguments) {
        // Logback would write to standard output, and take long to start.
        System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
        System.setProperty("slf4j.internal.verbosity", "ERROR");
        // No option has these types, whose converters picocli would look up by reflection.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        int exit = ExitCode.FAILED.code;
        try {
            Launcher.exitWithScript();
            exit = arguments.length == 1 && arguments[0].equals(TrainingRun.ARGUMENT)
                    ? TrainingRun.run()
                    : execute(arguments);
        } catch (RuntimeException | Error e) {
            CommandException.of(e).report();
        } finally {
            // After an uncaught error the JVM would exit with 1, which means "not in order".
            System.exit(Launcher.status(exit));
        }
    }

    /** Runs a command in this process, and gives its exit code. */
    public static int execute(String... arguments) {
        boolean sorts = arguments.length > 0 && arguments[0].equals("sort");
        return commandLine(!sorts).execute(arguments);
    }

    /** Without {@code withAll} only {@code sort} is registered, which makes it start sooner. */
    static CommandLine commandLine(boolean withAll) {
        CommandLine root = new CommandLine(new SortieCommand());
        if (withAll) {
            CommandLine completion = new CommandLine(new AutoComplete.GenerateCompletion());
            completion.getCommandSpec().versionProvider(new Version());
            root.addSubcommand(new InstallCommand())
                    .addSubcommand("completion", completion)
                    .addSubcommand(new JobsCommand());
        }
        return root.setExpandAtFiles(false)
                .setUsageHelpAutoWidth(true)
                .setParameterExceptionHandler((error, _) -> CommandException.usage(error.getMessage() + ". See "
                                + error.getCommandLine().getCommandSpec().qualifiedName() + " --help.")
                        .report())
                .setExecutionExceptionHandler(
                        (error, _, _) -> CommandException.of(error).report());
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"sortie " + SortieCommand.class.getPackage().getImplementationVersion()};
        }
    }
}
