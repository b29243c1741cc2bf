package dev.sortie.server.metrics;

import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.server.audit.Action;
import dev.sortie.server.audit.ApiCall;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Component;

/**
 * Counts API requests by outcome. Spring's own metric uses the status sent, which is 200 for a download that fails halfway.
 */
@Component
public class RequestMetrics {

    private final MeterRegistry registry;

    private enum Call {
        SORT,
        UPLOAD,
        DOWNLOAD,
        OTHER;

        static Call of(Action action) {
            return switch (action) {
                case SORT -> SORT;
                case SUBMIT, UPLOAD_PART -> UPLOAD;
                case DOWNLOAD -> DOWNLOAD;
                default -> OTHER;
            };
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

    /** Counts a finished request. {@code status} is that of its error, even if the error came too late to be sent. */
    public void ended(HttpServletRequest request, int status) {
        if (request.getServletPath().startsWith("/v1/")) {
            ApiCall call = ApiCall.of(request);
            ApiCall.Failure failure = call.failure();
            // A caller's own quota is nothing for the operator to be alerted to.
            boolean overQuota = failure != null && failure.code().equals(ErrorCode.QUOTA_EXCEEDED.toString());
            counter(Call.of(call.action()), overQuota ? Outcome.CLIENT_ERROR : Outcome.of(status))
                    .increment();
        }
    }

    private Counter counter(Call call, Outcome outcome) {
        return Counter.builder("sortie.requests")
                .description("Requests to the API by how they ended")
                .tags("call", ReplicaMetrics.label(call), "outcome", ReplicaMetrics.label(outcome))
                .register(registry);
    }
}
