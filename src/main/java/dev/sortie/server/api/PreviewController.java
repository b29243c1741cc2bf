package dev.sortie.server.api;

import dev.sortie.engine.Body;
import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import dev.sortie.job.request.SortParameters;
import dev.sortie.server.api.Preconditions.Target;
import dev.sortie.server.preview.Preview;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The dry run. */
@RestController
class PreviewController {
    private final Engine engine;

    PreviewController(Engine engine) {
        this.engine = engine;
    }

    private record Asked(SortRequest sort, boolean whole) {}

    @PostMapping("/v1/preview")
    ResponseEntity<Preview> preview(HttpServletRequest request) throws IOException {
        Asked asked = Requests.query(
                request,
                parameters -> new Asked(
                        SortParameters.parse(parameters),
                        parameters.choice("whole", List.of(true, false)).orElse(false)));
        Body body = Requests.body(request);
        Preconditions.require(request, Target.ABSENT);
        return JsonResponses.json(ResponseEntity.ok(), Preview.of(engine, asked.sort(), body, asked.whole()));
    }
}
