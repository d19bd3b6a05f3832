package io.github.agentresilience.aop;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.springframework.aop.support.AopUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.annotation.MergedAnnotations.SearchStrategy;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Decides which methods an annotation on a type covers: the public ones, of an interface
 * only its own, and never those that the container calls, which an open breaker must not
 * stop.
 */
record TypeAnnotations(Class<?> type, MergedAnnotations annotations) {

	private static final Pattern CALLBACKS = Pattern
		.compile("org\\.springframework\\.(beans|context|core)\\..*|java\\.lang\\.AutoCloseable|java\\.io\\.Closeable");

	TypeAnnotations(Class<?> type) {
		this(type, MergedAnnotations.from(type, SearchStrategy.TYPE_HIERARCHY));
	}

	<A extends Annotation> MergedAnnotation<A> covering(Method method, Class<A> kind) {
		if (!Modifier.isPublic(method.getModifiers()) || Modifier.isStatic(method.getModifiers())
				|| ReflectionUtils.isObjectMethod(method) || isCallback(method)) {
			return MergedAnnotation.missing();
		}
		return this.annotations.get(kind, (annotation) -> !(annotation.getSource() instanceof Class<?> source)
				|| !source.isInterface() || declares(source, method));
	}

	private boolean isCallback(Method method) {
		return ClassUtils.getAllInterfacesForClassAsSet(this.type)
			.stream()
			.flatMap((implemented) -> Stream.of(implemented.getMethods()))
			.anyMatch((declared) -> CALLBACKS.matcher(declared.getDeclaringClass().getName()).matches()
					&& isImplementedBy(declared, method));
	}

	private boolean declares(Class<?> implemented, Method method) {
		return Stream.of(implemented.getMethods()).anyMatch((declared) -> isImplementedBy(declared, method));
	}

	private boolean isImplementedBy(Method declared, Method method) {
		return declared.getName().equals(method.getName())
				&& AopUtils.getMostSpecificMethod(declared, this.type).equals(method);
	}

}
