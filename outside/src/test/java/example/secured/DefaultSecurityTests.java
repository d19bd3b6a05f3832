package example.secured;

import java.util.Map;

import io.github.agentresilience.breaker.CircuitBreaker;
import io.github.agentresilience.breaker.CircuitBreakerRegistry;
import io.github.agentresilience.breaker.CircuitState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalManagementPort;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application that has Spring Security and no filter chain of its own.
 */
@SpringBootTest(classes = DefaultSecurityTests.Agent.class, webEnvironment = WebEnvironment.RANDOM_PORT,
		properties = { "server.address=127.0.0.1", "spring.security.user.password=test" })
class DefaultSecurityTests {

	@LocalManagementPort
	private int port;

	@ParameterizedTest
	@ValueSource(strings = { "", "/dashboard", "/dashboard/main.js", "/csrf" })
	void everyPathNeedsALogin(String path) {
		assertThat(Operator.anonymous(this.port).statusOf(path)).isEqualTo(401);
		assertThat(Operator.signedIn(this.port, "user").statusOf(path)).isEqualTo(200);
	}

	@Test
	void anActionNeedsTheTokenOfItsOwnSession(@Autowired CircuitBreakerRegistry breakers) {
		CircuitBreaker breaker = breakers.get("llm");
		Operator operator = Operator.signedIn(this.port, "user");
		Map<?, ?> csrf = operator.read("/csrf");
		Map<String, String> token = Map.of((String) csrf.get("headerName"), (String) csrf.get("token"));
		assertThat(operator.forceOpen("llm", Map.of())).isIn(401, 403);
		assertThat(Operator.signedIn(this.port, "user").forceOpen("llm", token)).isIn(401, 403);
		assertThat(breaker.state()).isEqualTo(CircuitState.CLOSED);

		assertThat(operator.forceOpen("llm", token)).isEqualTo(200);
		assertThat(breaker.state()).isEqualTo(CircuitState.OPEN);
	}

	@EnableAutoConfiguration
	static class Agent {

	}

}
