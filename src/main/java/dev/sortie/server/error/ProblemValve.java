package dev.sortie.server.error;

import dev.sortie.runtime.error.ErrorCode;
import java.io.IOException;
import java.io.PrintWriter;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** Answers with a problem, not a page of HTML, where Tomcat itself refuses a request. Tomcat makes it from its name. */
public final class ProblemValve extends ErrorReportValve {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemValve.class);

    @Override
    protected void report(Request request, Response response, @Nullable Throwable cause) {
        int status = response.getStatus();
        if (status < HttpStatus.BAD_REQUEST.value()
                || response.getContentWritten() > 0
                || !response.setErrorReported()) {
            return;
        }
        try {
            response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
            PrintWriter writer = response.getReporter();
            if (writer != null) {
                writer.write(JsonMapper.shared().writeValueAsString(describe(status)));
                response.finishResponse();
            }
        } catch (IOException | IllegalStateException e) {
            LOG.debug("The client has gone without its answer", e);
        }
    }

    private static ProblemView describe(int status) {
        return switch (HttpStatus.valueOf(status)) {
            case BAD_REQUEST ->
                ProblemView.of(
                        status,
                        ErrorCode.MALFORMED_REQUEST,
                        "The request is not well-formed HTTP. Percent-encode the URL, keep it and the headers under 8 KB,"
                                + " and send the whole body.");
            case REQUEST_TIMEOUT ->
                ProblemView.of(status, ErrorCode.TRANSFER_TOO_SLOW, "The body stopped arriving. Send it again.");
            case INTERNAL_SERVER_ERROR -> ProblemView.of(status, ErrorCode.INTERNAL_ERROR, ProblemView.SERVICE_FAILED);
            default -> ProblemView.of(status, ErrorCode.NO_SUCH_CALL, ProblemView.NO_SUCH_CALL);
        };
    }
}
