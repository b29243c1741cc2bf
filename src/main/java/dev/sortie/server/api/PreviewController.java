package dev.sortie.server.api;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.Parameters;
import dev.sortie.job.request.SortParameters;
import dev.sortie.server.api.Preconditions.Target;
import dev.sortie.server.preview.Preview;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** {@code /v1/preview}: sorts a sample, to show how a file would be read. */
@RestController
record PreviewController(Engine engine) {
    private record Query(SortRequest sort, boolean whole) {
        Query(Parameters parameters) {
            this(
                    SortParameters.parse(parameters),
                    parameters.choice("whole", List.of(true, false)).orElse(false));
        }
    }

    @PostMapping("/v1/preview")
    ResponseEntity<Preview> preview(HttpServletRequest request) throws IOException {
        Query query = Requests.query(request, Query::new);
        Body body = Requests.body(request);
        Preconditions.require(request, Target.ABSENT);
        return JsonResponses.json(ResponseEntity.ok(), Preview.of(engine, query.sort(), body, query.whole()));
    }
}
