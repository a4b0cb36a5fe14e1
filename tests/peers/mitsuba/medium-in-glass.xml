<scene version="3.0.0">
  <default name="integrator" value="volpath"/>
  <default name="depth" value="32"/>
  <include filename="parts/view.xml"/>
  <include filename="parts/floor.xml"/>
  <include filename="parts/light.xml"/>
  <shape type="sphere">
    <point name="center" value="0, 1.01, 0"/>
    <bsdf type="dielectric"/>
    <medium type="homogeneous" name="interior">
      <rgb name="sigma_t" value="0.5, 0.7, 1"/>
      <float name="scale" value="3"/>
      <rgb name="albedo" value="0.98, 0.8, 0.4"/>
    </medium>
  </shape>
</scene>
