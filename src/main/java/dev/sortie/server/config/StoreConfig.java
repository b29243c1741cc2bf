package dev.sortie.server.config;

import dev.sortie.engine.Engine;
import dev.sortie.io.store.Store;
import dev.sortie.io.volume.VolumeStore;
import dev.sortie.job.store.Stores;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Opens the stores under {@code sortie.stores}. */
@Configuration(proxyBeanMethods = false)
class StoreConfig {
    record Properties(String url) {}

    @Bean
    Stores stores(Environment environment, Engine engine) throws IOException {
        SortedMap<String, Stores.Entry> stores = new TreeMap<>();
        Map<String, Properties> all = Binder.get(environment)
                .bind("sortie.stores", Bindable.mapOf(String.class, Properties.class))
                .orElseGet(Map::of);
        for (Map.Entry<String, Properties> each : all.entrySet()) {
            Store store = new VolumeStore(
                    Path.of(URI.create(each.getValue().url())), path -> each.getKey() + "/" + path, engine.metrics());
            stores.put(each.getKey(), new Stores.Entry(store, Set.of(Stores.EVERYONE), Set.of(Stores.EVERYONE)));
        }
        return new Stores(stores);
    }
}
