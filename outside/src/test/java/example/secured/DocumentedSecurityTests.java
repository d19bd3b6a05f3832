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
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An application with the YAML and the filter chain of docs/operations.md.
 */
@SpringBootTest(classes = { DocumentedSecurityTests.Agent.class, EndpointSecurity.class },
		webEnvironment = WebEnvironment.RANDOM_PORT, properties = "server.address=127.0.0.1")
class DocumentedSecurityTests {

	@LocalServerPort
	private int port;

	@ParameterizedTest
	@ValueSource(strings = { "", "/dashboard", "/dashboard/main.js", "/csrf" })
	void everyPathNeedsTheRole(String path) {
		assertThat(Operator.anonymous(this.port).statusOf(path)).isEqualTo(401);
		assertThat(Operator.signedIn(this.port, "guest").statusOf(path)).isEqualTo(403);
		assertThat(Operator.signedIn(this.port, "oncall").statusOf(path)).isEqualTo(200);
	}

	@Test
	void theRoleSeesValuesAndActsWithoutAToken(@Autowired CircuitBreakerRegistry breakers) {
		CircuitBreaker breaker = breakers.get("llm");
		assertThat(Operator.anonymous(this.port).forceOpen("llm", Map.of())).isEqualTo(401);
		assertThat(Operator.signedIn(this.port, "guest").forceOpen("llm", Map.of())).isEqualTo(403);
		assertThat(breaker.state()).isEqualTo(CircuitState.CLOSED);

		Operator oncall = Operator.signedIn(this.port, "oncall");
		assertThat(oncall.read("").get("valuesShown")).isEqualTo(true);
		assertThat(oncall.forceOpen("llm", Map.of())).isEqualTo(200);
		assertThat(breaker.state()).isEqualTo(CircuitState.OPEN);
	}

	@EnableAutoConfiguration
	static class Agent {

		@Bean
		UserDetailsService users() {
			return new InMemoryUserDetailsManager(User.withUsername("guest").password("{noop}test").build(),
					User.withUsername("oncall").password("{noop}test").roles("OPS").build());
		}

	}

}
