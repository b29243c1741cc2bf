package dev.sortie.server.audit;

import dev.sortie.io.store.StorePath;
import dev.sortie.job.model.InputFile;
import dev.sortie.job.model.JobName;
import dev.sortie.server.connection.CallerFilter;
import jakarta.servlet.ServletException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.catalina.AccessLog;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs each call on data and each refusal, once its response has been sent. As Tomcat's access log, it also sees the
 * requests that reach no filter, and takes the byte counts from the connection, with no wrapper around the streams.
 */
final class AuditLog extends ValveBase implements AccessLog {
    static final String NAME = "sortie.audit";

    private static final Logger LOG = LoggerFactory.getLogger(NAME);

    /** Tomcat and the firewall refuse a path with 400. */
    private static final Set<Integer> REFUSALS = Set.of(400, 401, 403, 429, 507);

    /** The start of a path in a store. The rest may hold keys, and a URL in its place a credential. */
    private static final Pattern STORE = Pattern.compile("(" + StorePath.STORE_NAME + ")/.*", Pattern.DOTALL);

    /** {@code job:ID} or {@code job:OWNER/ID}. */
    private static final Pattern INPUT_JOB = Pattern.compile(InputFile.JOB + "((?:.+/)?" + JobName.ID + ")");

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        getNext().invoke(request, response);
    }

    @Override
    public void log(Request request, Response response, long nanos) {
        if (!LOG.isInfoEnabled()) {
            return;
        }
        ApiCall call = ApiCall.of(request);
        int status = call.status(response);
        if (!call.action().concernsData() && !REFUSALS.contains(status)) {
            return;
        }
        ApiCall.Failure failure = call.failure();
        Map<String, String[]> query = queryOf(request, call);
        List<String> places = placesOf(call, query);
        new AuditLine(LOG.atInfo())
                .with("caller", CallerFilter.callerOf(request))
                .with("action", call.action().toString())
                .with("method", request.getMethod())
                .with("job_id", call.jobId(response))
                .with("owner", String.join(",", query.getOrDefault("owner", new String[0])))
                .with("store", names(STORE, places))
                .with("input_job", names(INPUT_JOB, places))
                .with("replica", call.variable("name"))
                .with("status", status)
                .with("code", failure == null ? null : failure.code())
                .with("broke_off", (failure != null && failure.brokeOff()) ? true : null)
                .with("bytes_in", request.getCoyoteRequest().getBytesRead())
                // The first count includes what was never sent, and the second the framing of chunks.
                .with("bytes_out", Math.min(response.getContentWritten(), response.getBytesWritten(false)))
                .with("duration_ms", TimeUnit.NANOSECONDS.toMillis(nanos))
                .with("client_ip", clientOf(request))
                .with("traceId", call.traceId())
                .write();
    }

    private static Map<String, String[]> queryOf(Request request, ApiCall call) {
        if (!call.route().startsWith("/v1/jobs")) {
            return Map.of();
        }
        try {
            // Tomcat would read a body that is labelled as a form, unless its stream has been claimed.
            request.getInputStream();
            return request.getParameterMap();
        } catch (InvalidParameterException | IOException malformed) {
            return Map.of();
        }
    }

    /** What the call reads or writes beside its own job, each as {@code STORE/path} or {@code job:ID}. */
    private static List<String> placesOf(ApiCall call, Map<String, String[]> query) {
        return switch (call.action()) {
            case LIST_DIRECTORY -> List.of(call.variable("store") + "/");
            case SUBMIT ->
                Stream.of("input", "output")
                        .flatMap(name -> Stream.of(query.getOrDefault(name, new String[0])))
                        .toList();
            default -> List.of();
        };
    }

    private static String names(Pattern kind, List<String> places) {
        return places.stream()
                .map(kind::matcher)
                .filter(Matcher::matches)
                .map(place -> place.group(1))
                .distinct()
                .collect(Collectors.joining(","));
    }

    /** Under {@code server.forward-headers-strategy=native}, Tomcat leaves the address that a proxy gave in an attribute. */
    private static Object clientOf(Request request) {
        Object forwarded = request.getAttribute(REMOTE_ADDR_ATTRIBUTE);
        return forwarded != null ? forwarded : request.getRemoteAddr();
    }

    @Override
    public void setRequestAttributesEnabled(boolean enabled) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean getRequestAttributesEnabled() {
        return true;
    }
}
