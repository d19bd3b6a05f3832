package example.secured;

import java.net.CookieManager;
import java.net.http.HttpClient;
import java.util.Map;

import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/**
 * A client of the endpoint that keeps cookies, as a browser does.
 */
final class Operator {

	private final RestClient client;

	private Operator(int port, HttpHeaders headers) {
		this.client = RestClient.builder()
			.requestFactory(
					new JdkClientHttpRequestFactory(HttpClient.newBuilder().cookieHandler(new CookieManager()).build()))
			.baseUrl("http://127.0.0.1:" + port + "/actuator/resilience")
			.defaultHeaders((all) -> all.addAll(headers))
			.build();
	}

	static Operator anonymous(int port) {
		return new Operator(port, new HttpHeaders());
	}

	/** Every user's password is "test". */
	static Operator signedIn(int port, String user) {
		HttpHeaders headers = new HttpHeaders();
		headers.setBasicAuth(user, "test");
		return new Operator(port, headers);
	}

	int statusOf(String path) {
		return this.client.get().uri(path).exchange((request, response) -> response.getStatusCode().value());
	}

	Map<?, ?> read(String path) {
		return this.client.get().uri(path).accept(MediaType.APPLICATION_JSON).retrieve().body(Map.class);
	}

	int forceOpen(String breaker, Map<String, String> headers) {
		return this.client.post()
			.contentType(MediaType.APPLICATION_JSON)
			.accept(MediaType.APPLICATION_JSON)
			.headers((all) -> all.setAll(headers))
			.body(Map.of("action", "force-open", "breaker", breaker))
			.exchange((request, response) -> response.getStatusCode().value());
	}

}
