package dev.sortie.job.store;

import dev.sortie.io.store.FileInfo;
import dev.sortie.io.store.Glob;
import dev.sortie.io.store.Store;
import dev.sortie.io.store.StoreErrors;
import dev.sortie.io.store.StorePath;
import dev.sortie.job.model.InputFile;
import dev.sortie.record.format.Extension;
import dev.sortie.record.format.ReadOptions;
import dev.sortie.runtime.error.ErrorCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the files that the values of {@code input} name, in the stores that {@code caller} may read. */
public record InputListing(Stores stores, String caller) {
    /** Every replica holds the list in memory until the job ends. */
    public static final int MAX_FILES = 50_000;

    /** The files of one value, in the order of their names. Throws {@code INPUT_NOT_FOUND} if there are none. */
    public static List<FileInfo> match(Store store, String path) {
        List<FileInfo> files = find(store, path);
        if (files.isEmpty()) {
            String detail = Glob.isPattern(path)
                    ? "No file matches this. Names that start with _ or . are passed over, and * stays within a directory."
                    : "There is no such file. A directory is named with a final slash, and the only wildcard is *.";
            throw ErrorCode.INPUT_NOT_FOUND.because(detail).inFile(store.nameOf(path));
        }
        return files;
    }

    private static List<FileInfo> find(Store store, String path) {
        if (!Glob.isPattern(path)) {
            FileInfo file = store.find(path);
            return file == null ? List.of() : List.of(file);
        }
        List<FileInfo> files = new ArrayList<>();
        store.forEachMatch(new Glob(path), file -> {
            files.add(file);
            checkCount(files.size());
        });
        files.sort(Comparator.comparing(FileInfo::path, FileInfo.PATH_ORDER));
        return files;
    }

    public static void checkCount(int files) {
        if (files > MAX_FILES) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .because("The input has more than " + MAX_FILES
                            + " files. Sort it in several jobs, and then their outputs.")
                    .pastLimit(MAX_FILES);
        }
    }

    /** Numbers the files from {@code first} on. */
    public List<InputFile> list(String input, int first, ReadOptions options) {
        StorePath path = StorePath.parse(input);
        List<InputFile> files = new ArrayList<>();
        for (FileInfo file : match(stores.forReading(caller, path.store()), path.path())) {
            // As on the command line, a file's extension gives its format unless the request has a delimiter.
            String mediaType =
                    options.delimiter() == null ? Extension.of(file.path()).mediaType() : "";
            files.add(new InputFile(path.store(), file, mediaType, first + files.size()));
        }
        return files;
    }

    /** Lists {@code inputs} again, and throws if any of {@code files} has changed or is gone. New files do not count. */
    public void checkUnchanged(List<String> inputs, List<InputFile> files) {
        Map<String, FileInfo> now = new HashMap<>();
        for (String input : inputs) {
            if (!input.startsWith(InputFile.JOB)) {
                StorePath path = StorePath.parse(input);
                find(stores.forReading(caller, path.store()), path.path())
                        .forEach(file -> now.put(path.store() + "/" + file.path(), file));
            }
        }
        for (InputFile input : files) {
            FileInfo file = now.get(input.name());
            if (!input.isJob() && !input.file().equals(file)) {
                throw file == null ? StoreErrors.vanished(input.name()) : StoreErrors.changed(input.name());
            }
        }
    }
}
