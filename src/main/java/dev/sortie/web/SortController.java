package dev.sortie.web;

import dev.sortie.engine.Engine;
import dev.sortie.engine.SortRequest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;

/** The single call. */
@RestController
class SortController {
    private final Engine engine;

    SortController(Engine engine) {
        this.engine = engine;
    }

    @RequestMapping(
            path = "/v1/sort",
            method = {RequestMethod.POST, RequestMethod.PUT})
    void sort(HttpServletRequest request, HttpServletResponse response) throws IOException {
        engine.sort(
                Requests.query(request, SortRequest::parse),
                Requests.body(request),
                (layout, tally, result) -> new ResultResponse(request, response).send(layout, tally, result, () -> {}));
    }
}
