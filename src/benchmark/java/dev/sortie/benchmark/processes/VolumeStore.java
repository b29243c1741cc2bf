package dev.sortie.benchmark.processes;

import java.nio.file.Files;
import java.nio.file.Path;

/** The store that every server of the benchmark has: the directory that holds all inputs and outputs. */
public record VolumeStore(Path directory) {
    private static final String NAME = "volume";

    String setting() {
        return "--sortie.stores." + NAME + ".url=" + directory.toUri();
    }

    /** The name by which a job knows {@code file}, or the files in it if it is a directory. */
    public String path(Path file) {
        return NAME + "/" + directory.relativize(file) + (Files.isDirectory(file) ? "/" : "");
    }

    /** The query parameters of a job from file to file. */
    public String fileToFile(Path input, Path output) {
        return "input=" + path(input) + "&output=" + path(output);
    }
}
