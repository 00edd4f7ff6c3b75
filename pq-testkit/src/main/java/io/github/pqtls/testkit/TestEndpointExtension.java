package io.github.pqtls.testkit;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each JUnit 5 test a fresh {@link TestEndpoint} as a parameter, and closes it afterwards. The test's
 * {@code @BeforeEach} and {@code @AfterEach} methods get the same one.
 *
 * <p>Use {@code @ExtendWith(TestEndpointExtension.class)} for a default endpoint, or {@code @RegisterExtension} on a
 * field made by {@link #with}.
 */
public final class TestEndpointExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(TestEndpointExtension.class);

    private final Consumer<TestEndpoint.Builder> options;

    /** An extension whose endpoints have the default options. */
    public TestEndpointExtension() {
        this(builder -> {});
    }

    private TestEndpointExtension(Consumer<TestEndpoint.Builder> options) {
        this.options = options;
    }

    /** An extension whose endpoints have these options. */
    public static TestEndpointExtension with(Consumer<TestEndpoint.Builder> options) {
        return new TestEndpointExtension(requireNonNull(options, "options"));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestEndpoint.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException("A TestEndpoint lives for one test: declare it on a test, "
                    + "@BeforeEach or @AfterEach method, or call TestEndpoint.start() to share one.");
        }
        ExtensionContext.Store store = context.getStore(NAMESPACE);
        TestEndpoint endpoint = store.get(this, TestEndpoint.class);
        if (endpoint == null) {
            TestEndpoint.Builder builder = TestEndpoint.builder();
            options.accept(builder);
            endpoint = builder.start();
            store.put(this, endpoint);
        }
        return endpoint;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TestEndpoint endpoint = context.getStore(NAMESPACE).remove(this, TestEndpoint.class);
        if (endpoint != null) {
            endpoint.close();
        }
    }
}
