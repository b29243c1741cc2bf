package dev.sortie.server.config;

import dev.sortie.engine.EngineSettings;
import dev.sortie.job.execution.ExecutionSettings;
import dev.sortie.job.model.JobRequest;
import dev.sortie.runtime.error.ProblemException;
import dev.sortie.server.warmup.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code sortie}. A null value is derived from the container's memory, cores and disk.
 *
 * @param maxJobTtl the most that a job may ask for; null for {@code jobTtl}
 * @param longestWait how long a request waits for memory before it is refused
 * @param warmUp whether to run the {@link WarmUp}
 */
@ConfigurationProperties("sortie")
public record Settings(
        @Nullable DataSize memory,
        @Nullable Integer threads,
        @Nullable Integer fanIn,
        @DefaultValue("sortie-data") List<String> dataDirs,
        @Nullable DataSize diskQuota,
        @Nullable DataSize maxInputSize,
        @Nullable DataSize maxRecordSize,
        @DefaultValue("24h") Duration jobTtl,
        @Nullable Duration maxJobTtl,
        @DefaultValue("2") int maxRunningJobs,
        @Nullable DataSize taskSize,
        @DefaultValue("30s") Duration longestWait,
        @DefaultValue("true") boolean warmUp) {

    EngineSettings engine() {
        try {
            return EngineSettings.derive(bytes(memory), threads, fanIn, bytes(maxRecordSize));
        } catch (ProblemException e) {
            throw new BadSettingException("sortie." + e.problem().detail());
        }
    }

    JobRequest.Ttl ttl() {
        Duration max = Objects.requireNonNullElse(maxJobTtl, jobTtl);
        BadSettingException.require(max.compareTo(jobTtl) >= 0, "sortie.max-job-ttl must be at least sortie.job-ttl.");
        return new JobRequest.Ttl(jobTtl, max);
    }

    ExecutionSettings execution() {
        BadSettingException.require(maxRunningJobs >= 1, "sortie.max-running-jobs must be at least 1.");
        BadSettingException.require(
                taskSize == null || taskSize.toBytes() >= 1, "sortie.task-size must be at least 1B.");
        return new ExecutionSettings(maxRunningJobs, bytes(taskSize), bytes(maxInputSize));
    }

    static @Nullable Long bytes(@Nullable DataSize size) {
        return size == null ? null : size.toBytes();
    }
}
