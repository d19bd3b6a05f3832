package example.secured;

import org.springframework.test.context.TestPropertySource;

/**
 * The same holds on a management port.
 */
@TestPropertySource(properties = { "management.server.port=0", "management.server.address=127.0.0.1" })
class ManagementPortTests extends DefaultSecurityTests {

}
