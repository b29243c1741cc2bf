package dev.sortie.server.config;

import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.storage.Storage;
import dev.sortie.io.LocalDisk;
import dev.sortie.job.Jobs;
import dev.sortie.runtime.memory.MemoryBudget;
import dev.sortie.server.connection.DrainValve;
import dev.sortie.server.error.ProblemValve;
import dev.sortie.server.warmup.WarmUp;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.catalina.core.StandardHost;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts the service together from its settings. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(Settings.class)
class ServiceConfig {
    @Bean
    Storage storage(Settings settings) {
        try {
            return new Storage(
                    new LocalDisk(),
                    settings.dataDirs().stream().map(Path::of).toList(),
                    Settings.bytes(settings.diskQuota()));
        } catch (IOException e) {
            // The message of the file system's own exceptions may be no more than a path.
            throw new BadSettingException(
                    "sortie.data-dirs cannot be used. " + (e instanceof FileSystemException ? e : e.getMessage()));
        }
    }

    @Bean
    Engine engine(Settings settings, Storage storage) throws IOException {
        EngineSettings derived = settings.engine();
        Engine engine = new Engine(
                derived,
                new MemoryBudget(derived.memory(), settings.longestWait()),
                storage,
                Objects.requireNonNullElse(Settings.bytes(settings.maxInputSize()), storage.quota()));
        if (settings.warmUp()) {
            WarmUp.run(engine);
        }
        return engine;
    }

    @Bean(initMethod = "start")
    Jobs jobs(Cluster cluster, Settings settings) {
        return new Jobs(cluster.jobContext(), settings.jobTtl(), Settings.bytes(settings.maxInputSize()));
    }

    @Bean
    TomcatContextCustomizer draining() {
        return context -> context.getPipeline().addValve(new DrainValve());
    }

    @Bean
    TomcatContextCustomizer reportingProblems() {
        return context -> ((StandardHost) context.getParent()).setErrorReportValveClass(ProblemValve.class.getName());
    }
}
