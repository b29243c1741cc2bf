package dev.sortie.server.api;

import dev.sortie.cluster.CallerQuotas;
import dev.sortie.cluster.CallerUsage;
import dev.sortie.cluster.Cluster;
import dev.sortie.job.catalog.CatalogState;
import dev.sortie.job.catalog.JobTable;
import dev.sortie.job.model.JobState;
import dev.sortie.job.model.Manifest;
import dev.sortie.runtime.thread.RequestContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/usage}: what the caller uses of all replicas together. */
@RestController
record UsageController(Cluster cluster, CallerQuotas quotas) {
    /** Disk and memory are in bytes. {@code requests} leaves this one out. */
    record UsageView(
            String caller,
            long diskUsed,
            long diskQuota,
            long memoryUsed,
            long requests,
            int jobs,
            long queuedJobs,
            long runningJobs) {}

    @GetMapping("/v1/usage")
    ResponseEntity<UsageView> usage(HttpServletRequest request) {
        Requests.refuseQuery(request);
        String caller = RequestContext.caller();
        CatalogState catalog = cluster.jobContext().catalog().current();
        List<Manifest> executing = catalog.read(JobTable::executing).stream()
                .filter(job -> job.job().name().owner().equals(caller))
                .toList();
        long queued =
                executing.stream().filter(job -> job.state() == JobState.QUEUED).count();
        CallerUsage.Usage used = cluster.usage().everywhere();
        return JsonResponses.current(
                request,
                new UsageView(
                        caller,
                        used.disk(),
                        quotas.quotaOf(caller),
                        used.memory(),
                        used.requests() - 1,
                        catalog.read(jobs -> jobs.countOf(caller)),
                        queued,
                        executing.size() - queued));
    }
}
