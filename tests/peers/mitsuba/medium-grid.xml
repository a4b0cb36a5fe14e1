<scene version="3.0.0">
  <default name="integrator" value="volpath"/>
  <include filename="parts/view.xml"/>
  <include filename="parts/floor.xml"/>
  <include filename="parts/light.xml"/>
  <shape type="cube">
    <transform name="to_world"><scale x="1.3" y="0.9" z="1"/><translate y="0.95"/></transform>
    <bsdf type="null"/>
    <medium type="heterogeneous" name="interior">
      <volume type="gridvolume" name="sigma_t">
        <string name="filename" value="parts/plume.vol"/>
        <transform name="to_world"><scale x="2.6" y="1.8" z="2"/><translate x="-1.3" y="0.05" z="-1"/></transform>
      </volume>
      <float name="scale" value="8"/>
      <rgb name="albedo" value="0.5, 0.7, 0.9"/>
      <phase type="hg"><float name="g" value="-0.3"/></phase>
    </medium>
  </shape>
</scene>
