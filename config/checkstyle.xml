<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
		"https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
	<module name="NewlineAtEndOfFile"/>
	<module name="SuppressionSingleFilter">
		<property name="files" value="src[\\/]test[\\/]"/>
		<property name="checks" value="Javadoc"/>
	</module>
	<module name="JavadocPackage"/>
	<module name="TreeWalker">
		<module name="AvoidStarImport"/>
		<module name="RedundantImport"/>
		<module name="UnusedImports"/>
		<module name="io.spring.javaformat.checkstyle.check.SpringImportOrderCheck">
			<property name="projectRootPackage" value="org.springframework"/>
		</module>
		<module name="io.spring.javaformat.checkstyle.check.SpringLambdaCheck"/>
		<module name="io.spring.javaformat.checkstyle.check.SpringJUnit5Check"/>
		<module name="RequireThis">
			<property name="checkMethods" value="false"/>
			<property name="validateOnlyOverlapping" value="false"/>
		</module>
		<module name="NeedBraces"/>
		<module name="EmptyCatchBlock"/>
		<module name="EqualsHashCode"/>
		<module name="StringLiteralEquality"/>
		<module name="SimplifyBooleanExpression"/>
		<module name="SimplifyBooleanReturn"/>
		<module name="MultipleVariableDeclarations"/>
		<module name="ModifierOrder"/>
		<module name="OneTopLevelClass"/>
		<module name="MissingJavadocType"/>
		<module name="InvalidJavadocPosition"/>
		<module name="NonEmptyAtclauseDescription"/>
	</module>
</module>
