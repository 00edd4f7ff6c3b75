<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.pqtls</groupId>
    <artifactId>pq-tls</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>pq-agent</artifactId>
  <description>A Java agent that sees every outbound connection of a JVM, and can make them post-quantum or refuse the classical ones. Its classes are not an API.</description>

  <dependencies>
    <!-- These are inside the jar, so a build that names the agent gets none of them. -->
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-jsse</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bctls-jdk18on</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.11.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>pq-agent</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- The agent's jar is on the application's class path. Under these names, only Launcher finds them. -->
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>pq-client,pq-jsse,asm,bctls-jdk18on,bcutil-jdk18on,bcprov-jdk18on</includeArtifactIds>
              <includes>io/github/pqtls/**,org/objectweb/**,org/bouncycastle/**,META-INF/LICENSE.md</includes>
              <!-- BouncyCastle's providers, and algorithms that its TLS never reaches. -->
              <excludes>org/bouncycastle/jsse/**,org/bouncycastle/jce/**,org/bouncycastle/jcajce/**,org/bouncycastle/pqc/jcajce/**,org/bouncycastle/pqc/legacy/**,org/bouncycastle/x509/**,org/bouncycastle/oer/**,org/bouncycastle/i18n/**,org/bouncycastle/tls/crypto/impl/jcajce/**</excludes>
              <outputDirectory>${project.build.outputDirectory}/META-INF/pq-agent</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
              <fileMappers>
                <org.codehaus.plexus.components.io.filemappers.RegExpFileMapper>
                  <pattern>\.class$</pattern>
                  <replacement>.classdata</replacement>
                </org.codehaus.plexus.components.io.filemappers.RegExpFileMapper>
              </fileMappers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The next step changes the jar in place. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Premain-Class>io.github.pqtls.agent.Launcher</Premain-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>none</phase>
          </execution>
          <execution>
            <!-- Every class loader finds a class in java.lang, even one of OSGi. Javac would not compile it there. -->
            <id>hooks</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>io.github.pqtls:pq-agent</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>io.github.pqtls.agent.internal.hook.PqTlsHooks</pattern>
                  <shadedPattern>java.lang.PqTlsHooks</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.github.pqtls.agent.internal.upgrade.PqTlsEngine</pattern>
                  <shadedPattern>java.lang.PqTlsEngine</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
