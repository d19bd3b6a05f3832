package io.github.agentresilience.aop;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

import org.jspecify.annotations.Nullable;

import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.KotlinDetector;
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
		if (reactive || CompletionStage.class.isAssignableFrom(returned)
				|| KotlinDetector.isSuspendingFunction(method)) {
			throw declaration.mistake("delivers its result in a way whose outcome cannot be seen",
					"Return a plain value, CompletionStage, CompletableFuture, Mono or Flux.");
		}
		return new BlockingStyle();
	}

	/**
	 * Runs the rest of the advice chain afresh, perhaps on another thread, where AspectJ
	 * advice expects to find the invocation in a thread local.
	 */
	static @Nullable Object proceedLater(ProxyMethodInvocation invocation) throws Throwable {
		return ExposeInvocationInterceptor.INSTANCE.invoke(invocation.invocableClone());
	}

}
