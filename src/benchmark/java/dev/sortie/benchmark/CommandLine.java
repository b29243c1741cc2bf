package dev.sortie.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sortie's command, installed as its users have it, as a whole process from file to file. */
record CommandLine(Path launcher) implements Contender {
    static CommandLine install(Path jar, Path prefix) throws IOException, InterruptedException {
        Commands.run(new ProcessBuilder(Commands.JAVA, "-jar", jar.toString(), "install", prefix.toString()));
        return new CommandLine(prefix.resolve("bin/sortie"));
    }

    @Override
    public String name() {
        return "sortie sort";
    }

    @Override
    public boolean isSortie() {
        return true;
    }

    @Override
    public Optional<Sort> prepare(Task task) {
        return Optional.of((input, output) -> Commands.run(new ProcessBuilder(command(task, input, output))));
    }

    /** Each parameter of the single call is an option. */
    List<String> command(Task task, Path input, Path output) {
        var command = new ArrayList<>(List.of(launcher.toString(), "sort", input.toString(), "-o", output.toString()));
        command.add("--temp-dir=" + output.getParent());
        task.memoryMebibytes().ifPresent(memory -> command.add("--memory=" + memory + "MB"));
        Stream.of(SingleCall.sorting(task), SingleCall.delivery(task))
                .flatMap(query -> Stream.of(query.split("&")))
                .filter(parameter -> !parameter.isEmpty())
                .forEach(parameter -> command.add("--" + URLDecoder.decode(parameter, UTF_8)));
        return command;
    }
}
