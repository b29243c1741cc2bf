package dev.sortie.server.audit;

import dev.sortie.job.model.JobName;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/**
 * What may be logged of one request. It is told from the method and the path, as a refused request never reaches its
 * handler. The path and the query themselves are not kept: a lookup, or a directory of {@code split-by}, has keys in them.
 */
public final class ApiCall {
    private static final String ATTRIBUTE = ApiCall.class.getName();
    private static final String JOBS = "/v1/jobs/";

    private static final List<Route> ROUTES = List.of(
            new Route(Action.SORT, "POST PUT", "/v1/sort"),
            new Route(Action.PREVIEW, "POST", "/v1/preview"),
            new Route(Action.SUBMIT, "POST", "/v1/jobs"),
            new Route(Action.SUBMIT, "PUT", "/v1/jobs/{id}"),
            new Route(Action.UPLOAD_PART, "PUT", "/v1/jobs/{id}/parts/{part}"),
            new Route(Action.DOWNLOAD, "GET HEAD", "/v1/jobs/{id}/result"),
            new Route(Action.PASS, "POST", "/v1/jobs/{id}/pass"),
            new Route(Action.SET_TTL, "PATCH", "/v1/jobs/{id}"),
            new Route(Action.DELETE, "DELETE", "/v1/jobs/{id}"),
            new Route(Action.STATUS, "GET HEAD", "/v1/jobs/{id}"),
            new Route(Action.LIST_JOBS, "GET HEAD", "/v1/jobs"),
            new Route(Action.LIST_STORES, "GET HEAD", "/v1/stores"),
            new Route(Action.LIST_DIRECTORY, "GET HEAD", "/v1/stores/{store}/{path}"),
            new Route(Action.USAGE, "GET HEAD", "/v1/usage"),
            new Route(Action.CLUSTER, "GET HEAD", "/v1/cluster"),
            new Route(Action.REMOVE_REPLICA, "DELETE", "/v1/cluster/replicas/{name}"));

    private final Action action;
    private final String route;
    private final Map<String, String> variables;
    private @Nullable String traceId;
    private @Nullable Failure failure;

    /** The error that ended a request. If the response {@code brokeOff}, it had begun with another status. */
    public record Failure(int status, String code, boolean brokeOff) {}

    /** The {@code template} is a path of {@code openapi.yaml}. Each of its variables is a named group of {@code path}. */
    private record Route(Action action, Set<String> methods, String template, Pattern path) {
        Route(Action action, String methods, String template) {
            this(action, Set.of(methods.split(" ")), template, compile(template));
        }

        private static Pattern compile(String template) {
            String regex = template.replace("/{path}", "(?:/.*)?").replaceAll("\\{(\\w+)}", "(?<$1>[^/]+)");
            return Pattern.compile(regex, Pattern.DOTALL);
        }
    }

    private ApiCall(Action action, String route, Map<String, String> variables) {
        this.action = action;
        this.route = route;
        this.variables = variables;
    }

    /** The same object for all who ask about one request. */
    public static ApiCall of(HttpServletRequest request) {
        if (request.getAttribute(ATTRIBUTE) instanceof ApiCall known) {
            return known;
        }
        // The dispatcher is the default servlet, so its path is the whole path, decoded. A malformed request has none.
        ApiCall call = of(String.valueOf(request.getMethod()), String.valueOf(request.getServletPath()));
        request.setAttribute(ATTRIBUTE, call);
        return call;
    }

    static ApiCall of(String method, String path) {
        for (Route route : ROUTES) {
            Matcher match = route.path.matcher(path);
            if (route.methods.contains(method) && match.matches()) {
                Map<String, String> variables = new HashMap<>();
                match.namedGroups().forEach((name, group) -> variables.put(name, match.group(group)));
                return new ApiCall(route.action, route.template, variables);
            }
        }
        return new ApiCall(Action.OTHER, "", Map.of());
    }

    public Action action() {
        return action;
    }

    /** The path with its variables unfilled, as in {@code /v1/jobs/{id}}. */
    public String route() {
        return route;
    }

    /** The job in the path, if that is a valid id. */
    public @Nullable String jobId() {
        String id = variables.get("id");
        return id != null && JobName.ID.matcher(id).matches() ? id : null;
    }

    /** The job in the path, or else the one whose id the service has chosen. */
    public @Nullable String jobId(HttpServletResponse response) {
        String location = action == Action.SUBMIT ? response.getHeader(HttpHeaders.LOCATION) : null;
        return location != null ? location.substring(JOBS.length()) : jobId();
    }

    @Nullable
    String variable(String name) {
        return variables.get(name);
    }

    public @Nullable String traceId() {
        return traceId;
    }

    public void tracedAs(String id) {
        traceId = id;
    }

    public @Nullable Failure failure() {
        return failure;
    }

    public void failed(Failure how) {
        failure = how;
    }

    /** The status of the request's error, even if that came too late to be sent. */
    public int status(HttpServletResponse response) {
        return failure != null ? failure.status : response.getStatus();
    }
}
