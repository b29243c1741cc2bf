package dev.sortie.server.config;

import static dev.sortie.server.config.BadSettingException.require;

import dev.sortie.engine.Engine;
import dev.sortie.io.s3.S3Settings;
import dev.sortie.io.s3.S3Store;
import dev.sortie.io.store.Store;
import dev.sortie.io.volume.VolumeStore;
import dev.sortie.job.request.CallerNames;
import dev.sortie.job.store.Stores;
import dev.sortie.runtime.metrics.Metrics;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Checks and opens the stores. No message quotes an address, as someone may have put a credential into it. */
@Configuration(proxyBeanMethods = false)
class StoreConfig {
    /** The prefix has no empty, {@code .} or {@code ..} segment. */
    private static final Pattern S3_URL =
            Pattern.compile("s3://([A-Za-z0-9][A-Za-z0-9._-]*)(?:/((?:(?!\\.\\.?(?:/|$))[^/?#*\\p{Cc}]++/?)*+))?");

    private static final List<String> S3_KEYS = List.of("endpoint", "region", "path-style", "access-key", "secret-key");

    @Bean
    Stores stores(Environment environment, Settings settings, Callers callers, Engine engine) throws IOException {
        return open(environment, settings.dataDirs(), callers, engine.metrics());
    }

    static Stores open(Environment environment, List<String> dataDirs, Callers callers, Metrics metrics)
            throws IOException {
        SortedMap<String, Stores.Entry> stores = new TreeMap<>();
        for (StoreSettings each : StoreSettings.byName(environment).values()) {
            String url = Objects.requireNonNullElse(each.text("url"), "");
            UnaryOperator<String> naming = path -> each.name() + "/" + path;
            Store store = url.startsWith("file:")
                    ? new VolumeStore(directory(each, url, dataDirs), naming, metrics)
                    : new S3Store(bucket(each, url), naming, metrics);
            stores.put(
                    each.name(),
                    new Stores.Entry(store, allowed(each, "readers", callers), allowed(each, "writers", callers)));
        }
        return new Stores(stores);
    }

    private static BadSettingException badUrl(StoreSettings store) {
        return new BadSettingException(store.nameOf("url")
                + " must be s3://BUCKET, s3://BUCKET/PREFIX or file:/DIRECTORY. In a file: URL, a space is %20.");
    }

    private static Path directory(StoreSettings store, String url, List<String> dataDirs) throws IOException {
        for (String key : S3_KEYS) {
            require(store.text(key) == null, store.nameOf(key) + " is only for a store whose url starts with s3://.");
        }
        Path root;
        try {
            root = Path.of(URI.create(url));
        } catch (IllegalArgumentException e) {
            throw badUrl(store);
        }
        require(
                Files.isDirectory(root),
                store.nameOf("url") + " names " + root + ", which is not a directory. Create it, or mount its volume.");
        for (String each : dataDirs) {
            Path data = Path.of(each).toRealPath();
            require(
                    !data.startsWith(root.toRealPath()) && !root.toRealPath().startsWith(data),
                    store.nameOf("url") + " overlaps the data directory " + data + ", which holds every caller's"
                            + " jobs. Move the store or sortie.data-dirs, so that neither lies within the other.");
        }
        return root;
    }

    private static S3Settings bucket(StoreSettings store, String url) {
        Matcher parts = S3_URL.matcher(url);
        if (!parts.matches()) {
            throw badUrl(store);
        }
        String region = store.text("region");
        require(
                region == null || region.matches("[A-Za-z0-9_-]+"),
                store.nameOf("region") + " must be a name such as eu-west-1.");
        String pathStyle = Objects.requireNonNullElse(store.text("path-style"), "false");
        require(pathStyle.matches("(?i)true|false"), store.nameOf("path-style") + " must be true or false.");
        String accessKey = store.text("access-key");
        String secretKey = store.text("secret-key");
        require(
                (accessKey == null) == (secretKey == null),
                "Set both " + store.nameOf("access-key") + " and " + store.nameOf("secret-key") + ", or neither.");
        return new S3Settings(
                parts.group(1),
                Objects.requireNonNullElse(parts.group(2), ""),
                endpoint(store),
                region,
                Boolean.parseBoolean(pathStyle),
                accessKey,
                secretKey);
    }

    private static @Nullable URI endpoint(StoreSettings store) {
        String text = store.text("endpoint");
        if (text == null) {
            return null;
        }
        String rule =
                store.nameOf("endpoint") + " must be http://HOST or https://HOST, with an optional port and path.";
        require(text.matches("https?://[^@?#]+"), rule);
        try {
            URI endpoint = URI.create(text);
            require(endpoint.getHost() != null, rule);
            return endpoint;
        } catch (IllegalArgumentException quotesIt) {
            throw new BadSettingException(rule);
        }
    }

    private static Set<String> allowed(StoreSettings store, String role, Callers callers) {
        List<String> names = store.list(role);
        if (names == null) {
            return callers.isEmpty() ? Set.of(CallerNames.EVERYONE) : Set.of();
        }
        names.stream()
                .filter(name -> !name.equals(CallerNames.EVERYONE))
                .forEach(name -> callers.check(store.nameOf(role), name));
        return Set.copyOf(names);
    }
}
