package dev.sortie.benchmark.competitors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sortie.benchmark.processes.Commands;
import dev.sortie.benchmark.workloads.InputFiles;
import dev.sortie.benchmark.workloads.SortTask;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sorts from file to file with the installed {@code sortie sort} command. The time includes starting its JVM. */
public record SortieCommandLine(Path launcher) implements Competitor {
    public static SortieCommandLine install(Path jar, Path prefix) throws IOException, InterruptedException {
        Commands.run(new ProcessBuilder(Commands.JAVA, "-jar", jar.toString(), "install", prefix.toString()));
        return new SortieCommandLine(prefix.resolve("bin/sortie"));
    }

    @Override
    public String id() {
        return "command-line";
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
    public Optional<Sort> prepare(SortTask task) {
        return Optional.of((input, output) -> Commands.run(new ProcessBuilder(command(task, input, output))));
    }

    /** Builds the command, passing each query parameter of {@code /v1/sort} as the option of the same name. */
    public List<String> command(SortTask task, Path input, Path output) throws IOException {
        var command = new ArrayList<>(List.of(launcher.toString(), "sort"));
        InputFiles.list(input).forEach(file -> command.add(file.toString()));
        command.addAll(List.of("-o", output.toString()));
        command.add("--temp-dir=" + output.getParent());
        task.memoryMebibytes().ifPresent(memory -> command.add("--memory=" + memory + "MB"));
        Stream.of(SortieSingleCall.sortParameters(task), SortieSingleCall.resultParameters(task))
                .flatMap(query -> Stream.of(query.split("&")))
                .filter(parameter -> !parameter.isEmpty())
                .forEach(parameter -> command.add("--" + URLDecoder.decode(parameter, UTF_8)));
        return command;
    }
}
