package dev.sortie.server.config;

import dev.sortie.cluster.CallerQuotas;
import dev.sortie.cluster.Cluster;
import dev.sortie.engine.Engine;
import dev.sortie.engine.EngineSettings;
import dev.sortie.engine.storage.Storage;
import dev.sortie.io.LocalDisk;
import dev.sortie.job.Jobs;
import dev.sortie.server.connection.ApiConnections;
import dev.sortie.server.connection.CallerFilter;
import dev.sortie.server.connection.DrainValve;
import dev.sortie.server.error.ProblemValve;
import dev.sortie.server.warmup.WarmUp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.catalina.core.StandardHost;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.TomcatContextCustomizer;
import org.springframework.boot.web.servlet.DelegatingFilterProxyRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Creates the storage, the engine and the job service from the {@link Settings}. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(Settings.class)
class ServiceConfig {
    @Bean
    Storage storage(Settings settings) {
        try {
            List<Path> directories = settings.dataDirs().stream().map(Path::of).toList();
            return new Storage(new LocalDisk(), directories, Settings.bytes(settings.diskQuota()));
        } catch (IOException e) {
            throw new BadSettingException("sortie.data-dirs cannot be used. " + BadSettingException.reason(e));
        }
    }

    @Bean
    Engine engine(Settings settings, Storage storage) throws IOException {
        EngineSettings derived = settings.engine();
        long maxInputSize = Objects.requireNonNullElse(
                Settings.bytes(settings.maxInputSize()), storage.quota().limit());
        Engine engine = new Engine(derived, derived.budget(settings.longestWait()), storage, maxInputSize);
        if (settings.warmUp()) {
            WarmUp.run(engine);
        }
        return engine;
    }

    @Bean
    CallerQuotas callerQuotas(Environment environment, Callers callers, Storage storage, Cluster cluster) {
        CallerQuotas quotas = new CallerQuotas(QuotaSettings.read(environment, callers), callers::areSeveral, cluster);
        storage.quota().limitCallers(quotas);
        return quotas;
    }

    @Bean(initMethod = "start")
    Jobs jobs(Cluster cluster, Settings settings) {
        return new Jobs(cluster.jobContext(), settings.ttl(), Settings.bytes(settings.maxInputSize()));
    }

    /** Tomcat would otherwise create the filter, and with it the engine and the cluster, and log a bad setting as its own failure. */
    @Bean
    DelegatingFilterProxyRegistrationBean lazyCallerFilter() {
        return new DelegatingFilterProxyRegistrationBean(CallerFilter.BEAN_NAME);
    }

    @Bean
    TomcatContextCustomizer valves(ApiConnections connections) {
        return context -> {
            context.getPipeline().addValve(new DrainValve(connections));
            ((StandardHost) context.getParent()).setErrorReportValveClass(ProblemValve.class.getName());
        };
    }
}
