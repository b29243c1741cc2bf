package dev.sortie.cli;

import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.Glob;
import dev.sortie.io.store.ReadAhead;
import dev.sortie.io.store.Store;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.store.InputListing;
import dev.sortie.record.format.Extension;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that the arguments of {@code sortie sort} name. Fails if any is missing, before one is read.
 *
 * @param byName whether a file's extension gives its media type
 */
record InputArguments(Buckets buckets, boolean byName) {
    /** Whether an argument could be an input, rather than the value of an option. */
    static boolean mayName(String argument) {
        return argument.equals(InputFile.STANDARD)
                || argument.contains("*")
                || S3Address.isUrl(argument)
                || new File(argument).exists();
    }

    List<InputFile> expand(List<String> arguments) throws IOException {
        if (Collections.frequency(arguments, InputFile.STANDARD) > 1) {
            throw CommandException.usage("Standard input can be read only once.");
        }
        List<InputFile> files = new ArrayList<>();
        for (String argument : arguments.isEmpty() ? List.of(InputFile.STANDARD) : arguments) {
            for (InputFile file : S3Address.isUrl(argument) ? inS3(argument) : onDisk(argument)) {
                files.add(file.withNumber(files.size()));
            }
        }
        return files;
    }

    private List<InputFile> onDisk(String argument) throws IOException {
        if (argument.equals(InputFile.STANDARD)) {
            return List.of(new InputFile(argument, 0, -1, "", null));
        }
        if (argument.isEmpty()) {
            // As a path it would be the working directory, but it is more likely a variable that is not set.
            throw CommandException.usage("The name of an input is empty.");
        }
        Path path = Path.of(argument);
        if (argument.contains("*") && !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            String directory = new Glob(argument).directory();
            return search(directory, argument.substring(directory.length()));
        }
        BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
        if (file.isDirectory()) {
            return search(argument.endsWith("/") ? argument : argument + "/", "");
        }
        return List.of(file(argument, file.isRegularFile() ? file.size() : -1, null));
    }

    private List<InputFile> search(String directory, String pattern) throws IOException {
        StoreLocation place = StoreLocation.toSearch(directory);
        List<InputFile> files = InputListing.match(place.store(), place.path() + pattern).stream()
                // A * in the directory's own path is no wildcard.
                .filter(found -> found.path().startsWith(place.path()))
                .map(found -> file(place.store().nameOf(found.path()), found.size(), null))
                .toList();
        if (files.isEmpty()) {
            throw new NoSuchFileException(directory + pattern);
        }
        return files;
    }

    private List<InputFile> inS3(String address) {
        StoreLocation place = buckets.locate(address);
        Store store = place.store();
        boolean ambiguous = place.path().contains("*") && !StorePath.namesDirectory(place.path());
        FileInfo named = ambiguous ? store.find(place.path()) : null;
        List<FileInfo> objects = named != null ? List.of(named) : InputListing.match(store, place.path());
        return objects.stream()
                .map(object -> file(
                        store.nameOf(object.path()),
                        object.size(),
                        new ReadAhead.Range(store, object, 0, object.size())))
                .toList();
    }

    private InputFile file(String name, long length, ReadAhead.@Nullable Range object) {
        // A file that a pattern has found is never standard input.
        String argument = name.equals(InputFile.STANDARD) ? "./" + name : name;
        return new InputFile(argument, 0, length, byName ? Extension.of(name).mediaType() : "", object);
    }
}
