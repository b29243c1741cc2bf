package dev.sortie.testing;

import dev.sortie.io.store.Destination;
import dev.sortie.io.store.Store;
import dev.sortie.io.volume.VolumeStore;
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A volume store that tells a test of each call to it and to its destinations. The test may block the call, or throw. */
public final class WatchedStore {
    private WatchedStore() {}

    /** Runs on the thread that makes the call. */
    @FunctionalInterface
    public interface Watcher {
        /** {@code step} is a method's name after "before " or "after ". */
        void on(String step, Object[] arguments) throws Exception;
    }

    /** The stores of a service that has only this one, named {@code lake}. */
    public static Stores lake(Path directory, Watcher onStore, Watcher onDestination) throws IOException {
        Store volume = new VolumeStore(Files.createDirectories(directory), path -> "lake/" + path, new Metrics());
        Store watched = watch(Store.class, volume, onStore, onDestination);
        Set<String> everyone = Set.of(CallerNames.EVERYONE);
        return new Stores(new TreeMap<>(Map.of("lake", new Stores.Entry(watched, everyone, everyone))));
    }

    /** An object whose calls {@code watcher} is told of. */
    public static <T> T watch(Class<T> type, T target, Watcher watcher) {
        return watch(type, target, watcher, watcher);
    }

    private static <T> T watch(Class<T> type, T target, Watcher watcher, Watcher onDestination) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    try {
                        watcher.on("before " + method.getName(), arguments);
                        Object result = method.invoke(target, arguments);
                        watcher.on("after " + method.getName(), arguments);
                        return result instanceof Destination found
                                ? watch(Destination.class, found, onDestination)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
