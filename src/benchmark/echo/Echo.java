import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application that returns what it is sent. The benchmark runs it on the service's own libraries. */
@EnableAutoConfiguration
@RestController
public class Echo {
    public static void main(String[] arguments) {
        SpringApplication.run(Echo.class, arguments);
    }

    @PutMapping("/echo")
    void echo(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = request.getInputStream().readAllBytes();
        response.setContentType("text/plain");
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
