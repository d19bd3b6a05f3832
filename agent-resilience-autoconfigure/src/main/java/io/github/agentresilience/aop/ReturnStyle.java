package io.github.agentresilience.aop;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ClassUtils;

/**
 * Applies a {@link Protection} to methods of one return type.
 */
interface ReturnStyle {

	@Nullable Object invoke(Protection protection, ProxyMethodInvocation invocation) throws Throwable;

	static ReturnStyle of(Declaration declaration) {
		Method method = declaration.method();
		Class<?> returned = method.getReturnType();
		if (returned == CompletionStage.class || returned == CompletableFuture.class) {
			return new FutureStyle();
		}
		boolean reactive = returned.getName().equals("org.reactivestreams.Publisher")
				|| returned.getPackageName().equals("reactor.core.publisher");
		if (reactive && ClassUtils.isPresent("reactor.core.publisher.Flux", ReturnStyle.class.getClassLoader())
				&& ReactorStyle.supports(returned)) {
			return new ReactorStyle(returned);
		}
		if (reactive || isOtherAsync(declaration)) {
			throw declaration.mistake("delivers its result in a way whose outcome cannot be seen",
					"Return a plain value, CompletionStage, CompletableFuture, Mono or Flux.");
		}
		return new BlockingStyle();
	}

	private static boolean isOtherAsync(Declaration declaration) {
		Class<?> returned = declaration.method().getReturnType();
		if (Future.class.isAssignableFrom(returned) || CompletionStage.class.isAssignableFrom(returned)) {
			// Under @Async the work is done by the time the method returns.
			return !AnnotatedElementUtils.hasAnnotation(declaration.method(), Async.class)
					&& !AnnotatedElementUtils.hasAnnotation(declaration.type(), Async.class);
		}
		return Flow.Publisher.class.isAssignableFrom(returned)
				|| KotlinDetector.isSuspendingFunction(declaration.method())
				|| Stream.of("io.reactivex.", "io.smallrye.mutiny.", "kotlinx.coroutines.")
					.anyMatch(returned.getName()::startsWith);
	}

	/**
	 * Runs the rest of the advice chain afresh, perhaps on another thread, where AspectJ
	 * advice expects to find the invocation in a thread local.
	 */
	static @Nullable Object proceedLater(ProxyMethodInvocation invocation) throws Throwable {
		return ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone());
	}

}
