package dev.sortie.server.metrics;

import dev.sortie.runtime.thread.RequestContext;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/**
 * Counts API requests by outcome, and tags their log lines with the job's id. Spring's own metric uses the status
 * sent, which is 200 for a download that fails halfway.
 */
@Component
public class RequestMetrics {
    private static final Pattern JOB = Pattern.compile("/v1/jobs/([\\w.:+-]{1,128})(/.*)?");

    private final MeterRegistry registry;

    private enum Call {
        SORT,
        UPLOAD,
        DOWNLOAD,
        OTHER;

        static Call of(String method, String path) {
            if (path.equals("/v1/sort")) {
                return SORT;
            }
            if (path.startsWith("/v1/jobs") && (method.equals("POST") || method.equals("PUT"))) {
                return UPLOAD;
            }
            Matcher job = JOB.matcher(path);
            return job.matches() && "/result".equals(job.group(2)) ? DOWNLOAD : OTHER;
        }
    }

    private enum Outcome {
        OK,
        CLIENT_ERROR,
        BUSY,
        UNAVAILABLE,
        DISK_FULL,
        SERVER_ERROR;

        static Outcome of(int status) {
            return switch (status) {
                case 429 -> BUSY;
                case 500 -> SERVER_ERROR;
                case 503 -> UNAVAILABLE;
                case 507 -> DISK_FULL;
                default -> status < 400 ? OK : CLIENT_ERROR;
            };
        }
    }

    /** Registers every series at 0, or Prometheus's {@code rate()} would miss its first event. */
    RequestMetrics(MeterRegistry registry) {
        this.registry = registry;
        for (Call call : Call.values()) {
            for (Outcome outcome : Outcome.values()) {
                counter(call, outcome);
            }
        }
    }

    public RequestContext enter(HttpServletRequest request) {
        Matcher job = JOB.matcher(decodedPath(request));
        return RequestContext.forJob(job.matches() ? job.group(1) : null);
    }

    /** Counts a finished request. {@code status} is that of its error, even if the error came too late to be sent. */
    public void ended(HttpServletRequest request, int status) {
        String path = decodedPath(request);
        if (path.startsWith("/v1/")) {
            counter(Call.of(request.getMethod(), path), Outcome.of(status)).increment();
        }
    }

    /** The dispatcher is the default servlet, so its path is the whole path. Clients differ in encoding : and +. */
    private static String decodedPath(HttpServletRequest request) {
        return request.getServletPath();
    }

    private Counter counter(Call call, Outcome outcome) {
        return Counter.builder("sortie.requests")
                .description("Requests to the API by how they ended")
                .tags("call", ReplicaMetrics.label(call), "outcome", ReplicaMetrics.label(outcome))
                .register(registry);
    }
}
